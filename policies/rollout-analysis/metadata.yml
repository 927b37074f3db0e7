rules:
  - apiGroups: [argoproj.io]
    apiVersions: [v1alpha1]
    resources: [analysistemplates, clusteranalysistemplates, rollouts, experiments]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: argoproj.io/v1alpha1, kind: AnalysisTemplate}
  - {apiVersion: argoproj.io/v1alpha1, kind: ClusterAnalysisTemplate}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Rollout analysis validation
  io.artifacthub.keywords: argo-rollouts, canary, analysis, metrics, experiment
  io.artifacthub.resources: AnalysisTemplate, ClusterAnalysisTemplate, Rollout, Experiment
  io.kubewarden.policy.description: Rejects Argo Rollouts analysis templates that could not run, and Rollouts and Experiments that could not start them
  io.kubewarden.policy.category: Argo Rollouts
  io.kubewarden.policy.severity: high
