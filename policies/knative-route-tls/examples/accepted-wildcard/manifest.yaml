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
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Certificate
metadata:
  name: prod.example.com
  namespace: prod
  generation: 1
  labels:
    networking.knative.dev/wildcardDomain: example.com
spec:
  dnsNames: ["*.prod.example.com"]
  domain: example.com
  secretName: prod.example.com
status:
  observedGeneration: 1
  conditions:
    - {type: Ready, status: "True"}
