rules:
  - apiGroups: [argoproj.io]
    apiVersions: [v1alpha1]
    resources: [rollouts, experiments]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: v1, kind: Service}
  - {apiVersion: v1, kind: PodTemplate}
  - {apiVersion: apps/v1, kind: Deployment}
  - {apiVersion: apps/v1, kind: ReplicaSet}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Rollout validation
  io.artifacthub.keywords: argo-rollouts, canary, blue-green, experiment
  io.artifacthub.resources: Rollout, Experiment
  io.kubewarden.policy.description: Rejects an Argo Rollout or Experiment that its controller would refuse to run
  io.kubewarden.policy.category: Argo Rollouts
  io.kubewarden.policy.severity: high
