apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  template:
    metadata: {name: web-blue}
    spec:
      containers:
        - image: registry.example.com/shop/web:1.4.2
