# Sound objects, which the examples in the rules' docs are laid on top of.
apiVersion: apps.kruise.io/v1alpha1
kind: ResourceDistribution
metadata: {name: settings}
spec:
  resource:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
  targets:
    includedNamespaces:
      list: [{name: shop}]
