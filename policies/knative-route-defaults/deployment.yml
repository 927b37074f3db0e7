addOn: knative
rbac:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [config-network], verbs: [get]}
readsWhen: {pinIngressClass: true, pinCertificateClass: true}
