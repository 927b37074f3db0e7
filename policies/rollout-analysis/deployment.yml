addOn: argo-rollouts
edition: 2
chartSettings: {onMismatch: warn}
rbac:
  - {apiGroups: [argoproj.io], resources: [analysistemplates, clusteranalysistemplates], verbs: [get]}
