apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/shop/web:1.4.2
          ports: [{name: h2c, containerPort: 9000}]
          readinessProbe: {httpGet: {path: /ready}}
        - image: registry.example.com/exporter:2.1
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-features, namespace: knative-serving}
data:
  multi-container: enabled
