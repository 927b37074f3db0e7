//! What `argo::routing` used to hold.

use crate::argo::RolloutIngress;
use crate::argo::routing::IngressApi;
use crate::{Cluster, Findings, Policy, Request, Severity};

super::released_rules! {
    RULES of RolloutIngress:
    INGRESS_FIELDS = "argo/ingress-fields",
    SERVICES = "argo/services",
    PING_PONG = "argo/ping-pong",
    MAX_WEIGHT = "argo/max-traffic-weight",
    STEP_WEIGHT = "argo/step-weight",
    ALB_LIMITS = "argo/alb-limits",
    ROUTE_STEP = "argo/route-step",
    HEADER_MATCH = "argo/header-match",
    DERIVED_NAMES = "argo/derived-names",
    CANARY_NAME = "argo/canary-name",
    INGRESS_EXISTS = "argo/ingress-exists",
    INGRESS_SERVICE = "argo/ingress-service",
    CONTROLLER_CRASH = "argo/controller-crash",
    INGRESS_RECORD = "argo/ingress-record",
    CANARY_OWNER = "argo/canary-owner",
    RIVAL_CANARY = "argo/rival-canary",
    RIVAL_ACTION = "argo/rival-action",
    USE_ANNOTATION = "argo/use-annotation",
}

/// The settings of `rollout-ingress`.
#[deprecated = "use `argo::RolloutIngress`"]
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// For an Ingress that does not exist.
    pub on_missing_reference: Severity,
    /// For a lookup that fails.
    pub on_lookup_error: Severity,
    /// For a Rollout that disagrees with other objects.
    pub on_mismatch: Severity,
    /// Where Ingresses are read from.
    pub api: IngressApi,
}

/// Judges a write of a Rollout.
#[deprecated = "use `argo::RolloutIngress`"]
pub fn check(request: &Request, options: Options, cluster: &dyn Cluster, findings: &mut Findings) {
    let Options { on_missing_reference, on_lookup_error, on_mismatch, api } = options;
    RolloutIngress { on_missing_reference, on_lookup_error, on_mismatch, api, allows_lists: true }
        .review(request, cluster, findings);
}
