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

# Every policy is sent only what these select, and what its own select too.
namespaceSelector: {}
matchConditions: []

# Switch off the add-ons that the cluster does not have: their audits would report errors.
addOns:
  cluster-api: {enabled: true}
  openkruise: {enabled: true}
  gardener: {enabled: true}
  argo-rollouts: {enabled: true}
  knative: {enabled: true}

# By policy name: enabled, mode, failurePolicy, settings, namespaceSelector, objectSelector,
# matchConditions, timeoutSeconds, timeoutEvalSeconds, digest and reviewedEdition.
# A policy follows its add-on unless `enabled` says otherwise.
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
  # Empty means the one that is found in the cluster, or else this release's.
  namespace: ""
  auditScannerServiceAccount: audit-scanner

policyServer:
  # An existing PolicyServer, and its ServiceAccount if the cluster cannot be asked.
  name: default
  serviceAccount: policy-server
  # A PolicyServer and ServiceAccount of this release's own, so that other policies share neither its
  # workers nor its permissions, nor its failure to start. It takes the image and the registry
  # settings of the existing one.
  create: false
  # Set it to your Kubewarden release's if the chart is rendered without a cluster, as by Argo CD.
  image: ""
  replicas: 3
  # Kubewarden makes a PodDisruptionBudget of this.
  maxUnavailable: 1
  # More of the PolicyServer's spec, such as `requests`, `affinity` or `verificationConfig`.
  extraSpec: {}

# These need Kubewarden's metrics in Prometheus. docs/monitoring.md describes them.
monitoring:
  # A PrometheusRule, for the Prometheus Operator.
  alerts: false
  # A ConfigMap that Grafana's sidecar loads.
  dashboard: false
  # Labels on both, such as the one that your Prometheus selects rules by.
  labels: {}
