//! What follows from which routers a Rollout has.

use super::rollout::{GATEWAY_PLUGIN, Rollout};
use crate::argo::model::{CANARY, ROUTING};
use crate::rule::rules;
use crate::{Findings, Json};

rules! {
    /// A mesh or gateway has a stable and a canary Service, unless Istio splits by subset or runs ping-pong.
    ///
    /// The controller points one Service at the old pods and the other at the new ones, and the router
    /// splits traffic between the two. Without both, the Rollout does not start or no weight can be set.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    /// -      canaryService: ""
    /// +      canaryService: web-canary
    ///        trafficRouting: {smi: {}}
    /// ```
    SERVICES = "argo/mesh-services";

    /// The router under `trafficRouting` is one that Argo Rollouts knows.
    ///
    /// The API server drops a field that it does not know. The Rollout then goes through its steps with no
    /// router, and no weight takes effect. This is only a warning, since a later release may know the field.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        gatewayAPI: {httpRoute: front}
    /// +        plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}
    /// ```
    pub(super) UNKNOWN_ROUTER = "argo/unknown-router";
}

/// These split traffic between the stable and canary Services, whatever else the Rollout has.
const ALWAYS_BY_SERVICE: [&str; 5] = ["traefik", "apisix", "ambassador", "appMesh", "smi"];

/// The fields of `trafficRouting` that configure no router.
const OPTIONS: [&str; 2] = ["managedRoutes", "maxTrafficWeight"];

pub(super) fn check_services(rollout: &Rollout, routing: Json, findings: &mut Findings) {
    let has = |router: &str| routing.get(router).is_present();
    let is_always_by_service = ALWAYS_BY_SERVICE.into_iter().any(has);
    let is_reported_by_rollout_ingress =
        has("nginx") || (has("alb") && (is_always_by_service || !rollout.has_ping_pong()));
    let is_istio_by_host =
        routing.get("istio").is_object() && routing.at("istio.destinationRule").is_absent();
    let needs_both = is_always_by_service
        || (is_istio_by_host && !rollout.takes_turns())
        || routing.get("plugins").get(GATEWAY_PLUGIN).is_present();
    if is_reported_by_rollout_ingress || !needs_both {
        return;
    }
    let canary = &rollout.canary;
    for (field, service) in
        [("stableService", canary.stable_service), ("canaryService", canary.canary_service)]
    {
        if service.readable() == Some(&"") {
            findings
                .required(
                    &SERVICES,
                    &CANARY.field(field),
                    "the router cannot split traffic without this Service",
                )
                .help("name a Service that selects the Rollout's pods");
        }
    }
}

/// Checks a `trafficRouting` that has no mesh, gateway or plugin.
pub(super) fn check_unknown(routing: Json, findings: &mut Findings) {
    if routing.get("nginx").is_present() || routing.get("alb").is_present() {
        return;
    }
    for (field, _) in
        routing.members().filter(|(field, block)| block.is_present() && !OPTIONS.contains(field))
    {
        findings
            .risky(
                &UNKNOWN_ROUTER,
                &ROUTING.field(field),
                "Argo Rollouts has no such router, so no weight would take effect",
            )
            .help("check its spelling, or put a plugin under `plugins`");
    }
}
