apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: shop
  namespace: prod
  labels:
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/prod/shop:1.4.2
          ports:
            - containerPort: 8080
