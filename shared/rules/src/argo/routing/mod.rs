//! Whether a Rollout can shift traffic through its nginx and ALB Ingresses.

mod ingresses;
mod mode;
mod references;
mod rivals;
mod shape;
mod steps;
mod strategy;

pub use mode::IngressApi;

use super::rollout::Rollout;
use crate::json::Type;
use crate::{Cluster, Findings, Json, Lookups, Path, Request, Severity};
use references::References;

crate::rule::rules! {
    /// The rules of `rollout-ingress`.
    RULES:
    INGRESS_FIELDS = "argo/ingress-fields", "A router names its Ingresses in exactly one of its two fields, with no empty entry.";
    SERVICES = "argo/services", "The stable and canary services differ, and both are set unless ALB runs ping-pong alone.";
    PING_PONG = "argo/ping-pong", "Ping-pong has two different services, and either Istio or ALB with a root service.";
    MAX_WEIGHT = "argo/max-traffic-weight", "`maxTrafficWeight` comes with nginx or a plugin, and is at most 100 beside ALB.";
    STEP_WEIGHT = "argo/step-weight", "A step's weight is in range, and an experiment's weight has a router that can apply it.";
    ALB_LIMITS = "argo/alb-limits", "The ALB service port is 1 to 65535, and stickiness lasts 1 to 604800 seconds.";
    ROUTE_STEP = "argo/route-step", "A header or mirror route has a router that can make it, and is listed in `managedRoutes`.";
    HEADER_MATCH = "argo/header-match", "With ALB, a header is matched by `exact` alone.";
    DERIVED_NAMES = "argo/derived-names", "Prefixes, nginx annotations, the action service and route names make legal, distinct annotation keys and backends.";
    CANARY_NAME = "argo/canary-name", "Each nginx Ingress gives a legal canary name that the Rollout uses for nothing else.";
    INGRESS_EXISTS = "argo/ingress-exists", "Each referenced Ingress exists. `onMissingReference` decides if it does not.";
    INGRESS_SERVICE = "argo/ingress-service", "A path of the Ingress names the stable service (nginx) or the action service (ALB).";
    CONTROLLER_CRASH = "argo/controller-crash", "The Ingress has no `resource` backend or rule without `http` that would crash the controller. Warns of an ALB Ingress with no annotations beside `managedRoutes`.";
    INGRESS_RECORD = "argo/ingress-record", "An ALB Ingress's `managed-alb-annotations` record is well formed.";
    CANARY_OWNER = "argo/canary-owner", "An Ingress that has the canary name belongs to this Rollout.";
    RIVAL_CANARY = "argo/rival-canary", "No other Rollout derives the same canary name.";
    RIVAL_ACTION = "argo/rival-action", "No other Rollout writes the same annotation on the same ALB Ingress.";
    USE_ANNOTATION = "argo/use-annotation", "Warns. A path names the action service with the port `use-annotation`.";
}

/// The settings of `rollout-ingress`.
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
pub fn check(request: &Request, options: Options, cluster: &dyn Cluster, findings: &mut Findings) {
    if !request.is_for("argoproj.io", "Rollout") {
        return;
    }
    let Some(write) = super::live_write(request, findings) else { return };
    let rollout = Rollout::new(write.new);
    if !rollout.nginx.is_set() && !rollout.alb.is_set() {
        shape::DOWN_TO_ROUTERS.check(write.new, &Path::ROOT, findings);
        return;
    }
    if write.old.is_some_and(|old| routes_alike(&rollout, &Rollout::new(old)))
        || !shape::ROLLOUT.check(write.new, &Path::ROOT, findings)
    {
        return;
    }
    let references = References::read(&rollout, findings);
    strategy::check(&rollout, findings);
    steps::check(&rollout, findings);
    references.check_canary_names(&rollout, findings);

    let lookups = Lookups::new(cluster, options.on_lookup_error);
    let mut context =
        Context { rollout, namespace: super::namespace_of(request), options, lookups, findings };
    // The one list comes first, so that many references cannot use up the lookups before it.
    rivals::check(&references, &mut context);
    ingresses::check(&references, &mut context);
}

/// What the rules about other objects share.
struct Context<'a, 'c> {
    rollout: Rollout<'a>,
    namespace: &'a str,
    options: Options,
    lookups: Lookups<'c>,
    findings: &'c mut Findings,
}

/// A new image or a rollback must get through, whatever has become of the Ingresses.
fn routes_alike(new: &Rollout, old: &Rollout) -> bool {
    ["stableService", "canaryService", "pingPong", "trafficRouting", "steps"]
        .iter()
        .all(|field| new.canary.get(field).equals_ignoring(old.canary.get(field), is_omitted_by_go))
}

fn is_omitted_by_go(value: Json) -> bool {
    match value.type_of() {
        Type::Bool => !value.is_true(),
        Type::Object => false,
        _ => value.is_empty(),
    }
}
