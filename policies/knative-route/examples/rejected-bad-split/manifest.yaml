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
    - {revisionName: shop-00001, percent: 80}
    - {latestRevision: true, percent: 10, tag: v1.5}
