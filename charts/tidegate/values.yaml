# Where `make push` put the modules. Empty means the registry that the pack was built for.
registry: ""
# Empty means `v<chart version>`.
tag: ""

# Start by watching. docs/monitor-to-protect.md has the steps to `protect` and `Fail`.
mode: monitor
failurePolicy: Ignore
# Policies and kinds from a later edition of the pack only watch, whatever those two say. Raise this once
# you have reviewed them, or name a new policy under `policies`.
reviewedEdition: 1

# Switch off the add-ons that the cluster does not have: their audits would report errors.
addOns:
  cluster-api: {enabled: true}
  openkruise: {enabled: true}
  gardener: {enabled: true}
  argo-rollouts: {enabled: true}
  knative: {enabled: true}

# By policy name: enabled, mode, failurePolicy, settings, namespaceSelector, objectSelector,
# timeoutSeconds, digest and reviewedEdition. A policy follows its add-on unless `enabled` says otherwise.
policies:
  rollout-ingress:
    settings:
      # GitOps tools dry-run a whole commit against the old state, in which a renamed Service does not match yet.
      onMismatch: warn
  # These two repair objects, so they are off until they are named.
  webhook-remediation: {enabled: false}
  rollout-ingress-preserve: {enabled: false}

# The version that the audit scanner lists, by API group. It must be one that the cluster serves, or
# the policy is not audited at all. Admission matches every version regardless.
auditedVersions:
  controlplane.cluster.x-k8s.io: v1beta2

kubewarden:
  namespace: kubewarden
  auditScannerServiceAccount: audit-scanner

policyServer:
  # An existing PolicyServer and its ServiceAccount. Not used with `create`.
  name: default
  serviceAccount: policy-server
  # A PolicyServer and ServiceAccount of this release's own, so that other policies share neither its
  # workers nor its permissions.
  create: false
  image: ghcr.io/kubewarden/policy-server:v1.35.0
  replicas: 3
  # Kubewarden makes a PodDisruptionBudget of this.
  maxUnavailable: 1
  # More of the PolicyServer's spec, such as `requests`, `affinity` or `verificationConfig`.
  extraSpec: {}
