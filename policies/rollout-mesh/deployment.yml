addOn: argo-rollouts
edition: 2
chartSettings: {onMismatch: warn}
rbac:
  - {apiGroups: [networking.istio.io], resources: [virtualservices, destinationrules], verbs: [get]}
  - {apiGroups: [traefik.io], resources: [traefikservices], verbs: [get]}
  - {apiGroups: [traefik.containo.us], resources: [traefikservices], verbs: [get]}
  - {apiGroups: [getambassador.io], resources: [mappings], verbs: [get]}
  - {apiGroups: [apisix.apache.org], resources: [apisixroutes], verbs: [get]}
  - {apiGroups: [appmesh.k8s.aws], resources: [virtualservices, virtualrouters], verbs: [get]}
  - {apiGroups: [split.smi-spec.io], resources: [trafficsplits], verbs: [get]}
  - {apiGroups: [gateway.networking.k8s.io], resources: [httproutes, grpcroutes, tcproutes, tlsroutes], verbs: [get]}
