apiVersion: serving.knative.dev/v1
kind: Route
metadata:
  name: shop
  namespace: prod
  labels:
    serving.knative.dev/service: shop
  ownerReferences:
    - apiVersion: serving.knative.dev/v1
      kind: Service
      name: shop
      uid: 5b0e7c1a-3d52-4f0b-9a64-0c8d2e71f3a9
      controller: true
      blockOwnerDeletion: true
spec:
  traffic:
    - {configurationName: shop, latestRevision: true, percent: 100}
