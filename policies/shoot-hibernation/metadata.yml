rules:
  - apiGroups: [core.gardener.cloud]
    apiVersions: [v1beta1]
    resources: [shoots, shoots/binding]
    operations: [UPDATE]
mutating: false
backgroundAudit: false
contextAwareResources:
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration}
  - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration}
hostCapabilities: [kubernetes/list_resources_all]
annotations:
  io.artifacthub.displayName: Shoot hibernation
  io.artifacthub.keywords: gardener, shoot, hibernation
  io.artifacthub.resources: Shoot
  io.kubewarden.policy.description: Refuses to hibernate a Gardener Shoot that could not wake again
  io.kubewarden.policy.category: Gardener
  io.kubewarden.policy.severity: critical
