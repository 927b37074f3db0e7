# The Rollout has no router, so that each example shows the one that it is about.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "example.com/web:1.0"}]
  strategy:
    canary: {stableService: web, canaryService: web-canary}
---
apiVersion: argoproj.io/v1alpha1
kind: Experiment
metadata: {name: trial, namespace: shop}
spec:
  templates:
    - name: candidate
      selector: {matchLabels: {app: trial}}
      template:
        metadata: {labels: {app: trial}}
        spec:
          containers: [{name: web, image: "example.com/web:1.0"}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: public, namespace: shop}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: use-annotation}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: health, namespace: shop}
spec:
  metrics: [{name: health, provider: {web: {url: "http://web.shop/health"}}}]
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterAnalysisTemplate
metadata: {name: health}
spec:
  metrics: [{name: health, provider: {web: {url: "http://web.shop/health"}}}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: front, namespace: shop}
spec:
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web-canary, subset: canary}, weight: 0}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: front, namespace: shop}
---
apiVersion: traefik.io/v1alpha1
kind: TraefikService
metadata: {name: front, namespace: shop}
---
apiVersion: apisix.apache.org/v2
kind: ApisixRoute
metadata: {name: front, namespace: shop}
---
apiVersion: getambassador.io/v3alpha1
kind: Mapping
metadata: {name: front, namespace: shop}
---
apiVersion: appmesh.k8s.aws/v1beta2
kind: VirtualService
metadata: {name: front, namespace: shop}
---
apiVersion: appmesh.k8s.aws/v1beta2
kind: VirtualRouter
metadata: {name: front, namespace: shop}
---
apiVersion: split.smi-spec.io/v1alpha3
kind: TrafficSplit
metadata: {name: front, namespace: shop}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: front, namespace: shop}
