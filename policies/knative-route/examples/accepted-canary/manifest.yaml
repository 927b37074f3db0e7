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
          ports:
            - containerPort: 8080
  traffic:
    - {revisionName: shop-00001, percent: 90}
    - {latestRevision: true, percent: 10, tag: canary}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata:
  name: shop
  namespace: prod
  generation: 1
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/prod/shop:1.4.2
          ports:
            - containerPort: 8080
status:
  observedGeneration: 1
  conditions:
    - {type: Ready, status: "True"}
  latestReadyRevisionName: shop-00001
---
apiVersion: serving.knative.dev/v1
kind: Revision
metadata:
  name: shop-00001
  namespace: prod
  generation: 1
  labels:
    serving.knative.dev/configuration: shop
    serving.knative.dev/service: shop
spec:
  containers:
    - image: registry.example.com/prod/shop:1.4.2
      ports:
        - containerPort: 8080
status:
  observedGeneration: 1
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-network
  namespace: knative-serving
data:
  ingress-class: kourier.ingress.networking.knative.dev
