apiVersion: serving.knative.dev/v1
kind: Route
metadata:
  name: shop
  namespace: prod
spec:
  traffic:
    - {configurationName: shop, latestRevision: true, percent: 100}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-network
  namespace: knative-serving
data:
  ingress-class: kourier.ingress.networking.knative.dev
