apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      nodeSelector: {pool: web}
      containers:
        - image: registry.example.com/shop/web:1.4.2
