# Sound objects, which the examples in the rules' docs are laid on top of.
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: web, namespace: shop}
spec:
  traffic:
    - {configurationName: web, percent: 100}
