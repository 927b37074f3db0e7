addOn: argo-rollouts
optIn: true
rbac:
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [get]}
