rules:
  - apiGroups: [argoproj.io]
    apiVersions: [v1alpha1]
    resources: [rollouts]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
contextAwareResources:
  - {apiVersion: networking.istio.io/v1, kind: VirtualService}
  - {apiVersion: networking.istio.io/v1beta1, kind: VirtualService}
  - {apiVersion: networking.istio.io/v1alpha3, kind: VirtualService}
  - {apiVersion: networking.istio.io/v1, kind: DestinationRule}
  - {apiVersion: networking.istio.io/v1beta1, kind: DestinationRule}
  - {apiVersion: networking.istio.io/v1alpha3, kind: DestinationRule}
  - {apiVersion: traefik.io/v1alpha1, kind: TraefikService}
  - {apiVersion: traefik.containo.us/v1alpha1, kind: TraefikService}
  - {apiVersion: getambassador.io/v3alpha1, kind: Mapping}
  - {apiVersion: getambassador.io/v2, kind: Mapping}
  - {apiVersion: apisix.apache.org/v2, kind: ApisixRoute}
  - {apiVersion: appmesh.k8s.aws/v1beta2, kind: VirtualService}
  - {apiVersion: appmesh.k8s.aws/v1beta2, kind: VirtualRouter}
  - {apiVersion: split.smi-spec.io/v1alpha3, kind: TrafficSplit}
  - {apiVersion: split.smi-spec.io/v1alpha2, kind: TrafficSplit}
  - {apiVersion: split.smi-spec.io/v1alpha1, kind: TrafficSplit}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: HTTPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: HTTPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
  - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: GRPCRoute}
  - {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: GRPCRoute}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: TCPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: TCPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TCPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute}
  - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: TLSRoute}
  - {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute}
hostCapabilities: [kubernetes/get_resource]
annotations:
  io.artifacthub.displayName: Rollout mesh and gateway validation
  io.artifacthub.keywords: argo-rollouts, canary, istio, gateway-api, traefik, ambassador, apisix, app-mesh, smi
  io.artifacthub.resources: Rollout
  io.kubewarden.policy.description: Rejects an Argo Rollout that could not shift traffic through its service mesh or gateway
  io.kubewarden.policy.category: Argo Rollouts
  io.kubewarden.policy.severity: high
