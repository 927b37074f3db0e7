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

/// A selector that is not consulted cannot get a webhook off the row.
type Consulted = Option<Labels>;

const K: Consulted = Some(SystemNamespace);
const D: Consulted = Some(DefaultNamespace);
const P: Consulted = Some(SystemPod);
const E: Consulted = Some(Unlabelled);
const DASH: Consulted = None;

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
    rows("",                       V1,            &["pods", "pods/status"],                      Namespaced, K,    P),
    rows("",                       V1,            &["configmaps", "secrets", "serviceaccounts"], Namespaced, K,    DASH),
    rows("",                       V1,            SERVICES,                                      Namespaced, K,    DASH),
    rows("",                       V1,            SERVICES,                                      Namespaced, D,    DASH),
    rows("",                       V1,            &["nodes", "nodes/status"],                    Cluster,    DASH, DASH),
    rows("",                       V1,            &["namespaces", "namespaces/status"],          Cluster,    K,    K),
    rows("apps",                   V1_BOTH_BETAS, WORKLOADS,                                     Namespaced, K,    DASH),
    rows("extensions",             BETA,          WORKLOADS,                                     Namespaced, K,    DASH),
    rows("extensions",             BETA,          &["networkpolicies"],                          Namespaced, K,    DASH),
    rows("coordination.k8s.io",    V1_BETA,       &["leases"],                                   Namespaced, DASH, DASH),
    rows("networking.k8s.io",      V1_BETA,       &["networkpolicies"],                          Namespaced, K,    DASH),
    rows(RBAC,                     V1_ALPHA_BETA, &["clusterroles", "clusterrolebindings"],      Cluster,    DASH, DASH),
    rows(RBAC,                     V1_ALPHA_BETA, &["roles", "rolebindings"],                    Namespaced, K,    DASH),
    rows("apiextensions.k8s.io",   V1_BETA,       CRDS,                                          Cluster,    DASH, DASH),
    rows("apiregistration.k8s.io", V1_BETA,       &["apiservices", "apiservices/status"],        Cluster,    DASH, DASH),
    rows("certificates.k8s.io",    V1,            CSRS,                                          Cluster,    DASH, DASH),
    rows("scheduling.k8s.io",      V1_BETA,       &["priorityclasses"],                          Cluster,    DASH, DASH),
];

/// Leader election renews these within seconds.
pub(super) const LEASES: &[Rows] = &[rows("coordination.k8s.io", V1_BETA, &["leases"], Namespaced, K, E)];

/// The critical table of Gardener v1.8 to v1.12.
#[rustfmt::skip]
pub(super) const CRITICAL_1_12: &[Rows] = &[
    rows("",                       V1,            &["pods", "pods/status"],                      Namespaced, K,    P),
    rows("",                       V1,            &["configmaps", "secrets", "serviceaccounts"], Namespaced, K,    E),
    rows("",                       V1,            SERVICES,                                      Namespaced, E,    E),
    rows("",                       V1,            &["nodes", "nodes/status"],                    Cluster,    DASH, E),
    rows("",                       V1,            &["namespaces", "namespaces/status"],          Cluster,    DASH, E),
    rows("",                       V1,            &["namespaces/finalize"],                      Cluster,    DASH, E),
    rows("apps",                   V1_BOTH_BETAS, WORKLOADS,                                     Namespaced, K,    E),
    rows("extensions",             BETA,          WORKLOADS,                                     Namespaced, K,    E),
    rows("extensions",             BETA,          &["networkpolicies"],                          Namespaced, K,    E),
    rows("extensions",             BETA,          &["podsecuritypolicies"],                      Cluster,    DASH, E),
    rows("coordination.k8s.io",    V1_BETA,       &["leases"],                                   Namespaced, E,    E),
    rows("networking.k8s.io",      V1_BETA,       &["networkpolicies"],                          Namespaced, K,    E),
    rows("policy",                 BETA,          &["podsecuritypolicies"],                      Cluster,    DASH, E),
    rows(RBAC,                     V1_ALPHA_BETA, &["clusterroles", "clusterrolebindings"],      Cluster,    DASH, E),
    rows(RBAC,                     V1_ALPHA_BETA, &["roles", "rolebindings"],                    Namespaced, K,    E),
    rows("apiextensions.k8s.io",   V1_BETA,       CRDS,                                          Cluster,    DASH, E),
    rows("apiregistration.k8s.io", V1_BETA,       &["apiservices", "apiservices/status"],        Cluster,    DASH, E),
    rows("certificates.k8s.io",    BETA,          CSRS,                                          Cluster,    DASH, E),
    rows("scheduling.k8s.io",      V1_ALPHA_BETA, &["priorityclasses"],                          Cluster,    DASH, E),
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
