addOn: openkruise
rbac:
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
readsWhen: {requireAuthorPermission: true}
