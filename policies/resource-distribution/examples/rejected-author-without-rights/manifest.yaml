apiVersion: apps.kruise.io/v1alpha1
kind: ResourceDistribution
metadata:
  name: shared-settings
spec:
  resource:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shared-settings
    data:
      LOG_LEVEL: info
  targets:
    allNamespaces: true
