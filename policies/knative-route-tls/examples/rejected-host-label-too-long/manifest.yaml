apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: product-recommendations-for-returning-customers-in-europe-v2
  namespace: prod
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/prod/shop:1.4.2
          ports:
            - containerPort: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-domain
  namespace: knative-serving
data:
  example.com: ""
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-network
  namespace: knative-serving
data:
  external-domain-tls: Enabled
  http-protocol: Redirected
  domain-template: "{{.Name}}-{{.Namespace}}.{{.Domain}}"
