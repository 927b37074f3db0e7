apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: no-privileged-pods
spec:
  module: registry://registry.example.com/policies/pod-privileged:v1.0.0
  mutating: false
  namespaceSelector:
    matchLabels: {tier: apps}
  rules:
    - apiGroups: [""]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [pods]
