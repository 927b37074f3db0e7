addOn: argo-rollouts
rbac:
  - {apiGroups: [networking.k8s.io, extensions], resources: [ingresses], verbs: [get]}
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [list, watch]}
