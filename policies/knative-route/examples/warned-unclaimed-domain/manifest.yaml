# No ClusterDomainClaim gives the domain to `prod`, and Knative is not set to make one.
apiVersion: serving.knative.dev/v1beta1
kind: DomainMapping
metadata:
  name: shop.example.com
  namespace: prod
spec:
  ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: shop}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: shop
  namespace: prod
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/prod/shop:1.4.2
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-network
  namespace: knative-serving
data:
  ingress-class: kourier.ingress.networking.knative.dev
