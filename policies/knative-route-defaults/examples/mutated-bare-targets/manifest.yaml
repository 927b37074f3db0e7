apiVersion: serving.knative.dev/v1
kind: Route
metadata:
  name: shop
  namespace: prod
spec:
  traffic:
    - {configurationName: shop, percent: 100}
    - {revisionName: shop-00001, tag: previous}
