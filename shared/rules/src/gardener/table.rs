//! The resources that a cluster must be able to write in order to start, as data.

use Labels::{DefaultNamespace, SystemNamespace, SystemPod, Unlabelled};
use ResourceScope::{Cluster, Namespaced};

/// The labels that a selector is tried on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Labels {
    /// Those of kube-system, and in turn those of each protected namespace.
    SystemNamespace,
    DefaultNamespace,
    SystemPod,
    Unlabelled,
}

/// The labels that one of a webhook's selectors is tried on. With `None` the selector is skipped, so
/// it cannot get the webhook off the row.
type Consulted = Option<Labels>;

const SYSTEM: Consulted = Some(SystemNamespace);
const DEFAULT: Consulted = Some(DefaultNamespace);
const POD: Consulted = Some(SystemPod);
const BARE: Consulted = Some(Unlabelled);
const SKIP: Consulted = None;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ResourceScope {
    Cluster,
    Namespaced,
}

/// One row for each version and resource.
#[derive(Debug)]
pub(super) struct Rows {
    pub(super) group: &'static str,
    pub(super) versions: &'static [&'static str],
    /// Each perhaps with `/subresource`.
    pub(super) resources: &'static [&'static str],
    pub(super) scope: ResourceScope,
    pub(super) namespace: Consulted,
    pub(super) object: Consulted,
}

type Names = &'static [&'static str];

const fn rows(
    group: &'static str,
    versions: Names,
    resources: Names,
    scope: ResourceScope,
    namespace: Consulted,
    object: Consulted,
) -> Rows {
    Rows { group, versions, resources, scope, namespace, object }
}

const V1: Names = &["v1"];
const BETA: Names = &["v1beta1"];
const V1_BETA: Names = &["v1", "v1beta1"];
const V1_ALPHA_BETA: Names = &["v1", "v1alpha1", "v1beta1"];
const V1_BOTH_BETAS: Names = &["v1", "v1beta1", "v1beta2"];

const RBAC: &str = "rbac.authorization.k8s.io";
const SERVICES: Names = &["endpoints", "services", "services/status"];
const CRDS: Names = &["customresourcedefinitions", "customresourcedefinitions/status"];
const CSRS: Names = &[
    "certificatesigningrequests",
    "certificatesigningrequests/status",
    "certificatesigningrequests/approval",
];
const WORKLOADS: Names = &[
    "controllerrevisions",
    "daemonsets",
    "daemonsets/status",
    "deployments",
    "deployments/scale",
    "replicasets",
    "replicasets/status",
    "replicasets/scale",
];

#[rustfmt::skip]
pub(super) const CRITICAL: &[Rows] = &[
    rows("",                       V1,            &["pods", "pods/status"],                      Namespaced, SYSTEM,  POD),
    rows("",                       V1,            &["configmaps", "secrets", "serviceaccounts"], Namespaced, SYSTEM,  SKIP),
    rows("",                       V1,            SERVICES,                                      Namespaced, SYSTEM,  SKIP),
    rows("",                       V1,            SERVICES,                                      Namespaced, DEFAULT, SKIP),
    rows("",                       V1,            &["nodes", "nodes/status"],                    Cluster,    SKIP,    SKIP),
    rows("",                       V1,            &["namespaces", "namespaces/status"],          Cluster,    SYSTEM,  SYSTEM),
    rows("apps",                   V1_BOTH_BETAS, WORKLOADS,                                     Namespaced, SYSTEM,  SKIP),
    rows("extensions",             BETA,          WORKLOADS,                                     Namespaced, SYSTEM,  SKIP),
    rows("extensions",             BETA,          &["networkpolicies"],                          Namespaced, SYSTEM,  SKIP),
    rows("coordination.k8s.io",    V1_BETA,       &["leases"],                                   Namespaced, SKIP,    SKIP),
    rows("networking.k8s.io",      V1_BETA,       &["networkpolicies"],                          Namespaced, SYSTEM,  SKIP),
    rows(RBAC,                     V1_ALPHA_BETA, &["clusterroles", "clusterrolebindings"],      Cluster,    SKIP,    SKIP),
    rows(RBAC,                     V1_ALPHA_BETA, &["roles", "rolebindings"],                    Namespaced, SYSTEM,  SKIP),
    rows("apiextensions.k8s.io",   V1_BETA,       CRDS,                                          Cluster,    SKIP,    SKIP),
    rows("apiregistration.k8s.io", V1_BETA,       &["apiservices", "apiservices/status"],        Cluster,    SKIP,    SKIP),
    rows("certificates.k8s.io",    V1,            CSRS,                                          Cluster,    SKIP,    SKIP),
    rows("scheduling.k8s.io",      V1_BETA,       &["priorityclasses"],                          Cluster,    SKIP,    SKIP),
];

/// Leader election renews these within seconds.
pub(super) const LEASES: &[Rows] =
    &[rows("coordination.k8s.io", V1_BETA, &["leases"], Namespaced, SYSTEM, BARE)];

/// The critical table of Gardener v1.8 to v1.12.
#[rustfmt::skip]
pub(super) const CRITICAL_1_12: &[Rows] = &[
    rows("",                       V1,            &["pods", "pods/status"],                      Namespaced, SYSTEM,  POD),
    rows("",                       V1,            &["configmaps", "secrets", "serviceaccounts"], Namespaced, SYSTEM,  BARE),
    rows("",                       V1,            SERVICES,                                      Namespaced, BARE,    BARE),
    rows("",                       V1,            &["nodes", "nodes/status"],                    Cluster,    SKIP,    BARE),
    rows("",                       V1,            &["namespaces", "namespaces/status"],          Cluster,    SKIP,    BARE),
    rows("",                       V1,            &["namespaces/finalize"],                      Cluster,    SKIP,    BARE),
    rows("apps",                   V1_BOTH_BETAS, WORKLOADS,                                     Namespaced, SYSTEM,  BARE),
    rows("extensions",             BETA,          WORKLOADS,                                     Namespaced, SYSTEM,  BARE),
    rows("extensions",             BETA,          &["networkpolicies"],                          Namespaced, SYSTEM,  BARE),
    rows("extensions",             BETA,          &["podsecuritypolicies"],                      Cluster,    SKIP,    BARE),
    rows("coordination.k8s.io",    V1_BETA,       &["leases"],                                   Namespaced, BARE,    BARE),
    rows("networking.k8s.io",      V1_BETA,       &["networkpolicies"],                          Namespaced, SYSTEM,  BARE),
    rows("policy",                 BETA,          &["podsecuritypolicies"],                      Cluster,    SKIP,    BARE),
    rows(RBAC,                     V1_ALPHA_BETA, &["clusterroles", "clusterrolebindings"],      Cluster,    SKIP,    BARE),
    rows(RBAC,                     V1_ALPHA_BETA, &["roles", "rolebindings"],                    Namespaced, SYSTEM,  BARE),
    rows("apiextensions.k8s.io",   V1_BETA,       CRDS,                                          Cluster,    SKIP,    BARE),
    rows("apiregistration.k8s.io", V1_BETA,       &["apiservices", "apiservices/status"],        Cluster,    SKIP,    BARE),
    rows("certificates.k8s.io",    BETA,          CSRS,                                          Cluster,    SKIP,    BARE),
    rows("scheduling.k8s.io",      V1_ALPHA_BETA, &["priorityclasses"],                          Cluster,    SKIP,    BARE),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_table_has_as_many_rows_as_upstream() {
        let count = |table: &[Rows]| {
            table.iter().map(|rows| rows.versions.len() * rows.resources.len()).sum::<usize>()
        };
        assert_eq!([CRITICAL, LEASES, CRITICAL_1_12].map(count), [77, 2, 78]);
    }
}
