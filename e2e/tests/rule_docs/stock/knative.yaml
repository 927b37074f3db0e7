# Sound objects, which the examples in the rules' docs are laid on top of.
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: web, namespace: shop}
spec:
  traffic:
    - {configurationName: web, percent: 100}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/shop/web:1.4.2
---
apiVersion: serving.knative.dev/v1
kind: Revision
metadata: {name: web-00001, namespace: shop}
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Certificate
metadata: {name: shop.example.com, namespace: shop}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-network, namespace: knative-serving}
---
apiVersion: operator.knative.dev/v1beta1
kind: KnativeServing
metadata: {name: knative-serving, namespace: knative-serving}
---
apiVersion: serving.knative.dev/v1beta1
kind: DomainMapping
metadata: {name: shop.example.com, namespace: shop}
spec:
  ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: web}
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: ClusterDomainClaim
metadata: {name: shop.example.com}
