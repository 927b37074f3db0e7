addOn: gardener
rbac:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [list, watch]
readsWhen: {constraintSource: cluster}
