apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/shop/web:1.4.2
          ports: [{name: http, containerPort: 3000}]
          env: [{name: PORT, value: "3000"}]
          resources:
            requests: {memory: 512Mi}
            limits: {memory: 256Mi}
