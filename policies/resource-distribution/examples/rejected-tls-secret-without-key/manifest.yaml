apiVersion: apps.kruise.io/v1alpha1
kind: ResourceDistribution
metadata:
  name: shared-settings
spec:
  resource:
    apiVersion: v1
    kind: Secret
    type: kubernetes.io/tls
    metadata:
      name: wildcard-tls
    stringData:
      tls.crt: an example, not a certificate
  targets:
    includedNamespaces:
      list: [{name: shop}, {name: billing}]
