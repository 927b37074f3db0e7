//! The Services between which a canary splits traffic.

use crate::Findings;
use crate::argo::model::{ALB, CANARY, Canary, PingPong, TrafficRouting};
use crate::rule::rules;

rules! {
    /// The stable and canary services differ, and both are set unless ALB runs ping-pong alone.
    ///
    /// The controller points one Service at the old pods and the other at the new ones, and the router
    /// splits traffic between the two. Without two Services the Rollout does not start.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    /// -      canaryService: web
    /// +      canaryService: web-canary
    ///        trafficRouting: {nginx: {stableIngress: public}}
    /// ```
    SERVICES = "argo/services";

    /// Ping-pong has two different services, and its router is Istio, a plugin, or ALB with a root service.
    ///
    /// With `pingPong`, two Services take turns at being the stable one. Only Istio, ALB and plugins can
    /// follow that, and ALB needs `rootService` to name the action that holds the weights. Otherwise the
    /// Rollout does not start.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        pingPong: {pingService: web-ping, pongService: web-pong}
    ///        trafficRouting:
    /// -        alb: {ingress: public, servicePort: 80}
    /// +        alb: {ingress: public, servicePort: 80, rootService: web}
    /// ```
    PING_PONG = "argo/ping-pong";
}

pub(super) fn check(canary: &Canary, has_routing: bool, findings: &mut Findings) {
    check_both_differ(canary, findings);
    if let Some(ping_pong) = canary.ping_pong {
        check_ping_pong(ping_pong, findings);
        if has_routing {
            check_ping_pong_router(&canary.traffic_routing, findings);
        }
    }
}

/// These routers split traffic between the stable and canary Services, even beside one that runs ping-pong.
fn has_router_without_ping_pong(routing: &TrafficRouting) -> bool {
    routing.nginx.is_some()
        || routing.smi.is_some()
        || routing.apisix.is_some()
        || routing.ambassador.is_some()
        || routing.app_mesh.is_some()
        || routing.traefik.is_some()
}

pub(super) fn check_both_are_named(canary: &Canary, findings: &mut Findings) {
    let needs_both = canary.ping_pong.is_none() || has_router_without_ping_pong(&canary.traffic_routing);
    for (field, service) in
        [("stableService", canary.stable_service), ("canaryService", canary.canary_service)]
    {
        if needs_both && service.is_empty() {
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

fn check_both_differ(canary: &Canary, findings: &mut Findings) {
    let stable = canary.stable_service;
    if !stable.is_empty() && stable == canary.canary_service {
        findings
            .duplicate(
                &SERVICES,
                &CANARY.field("stableService"),
                format_args!(
                    "`{stable}` is also the canary service, and cannot select both versions' pods apart"
                ),
            )
            .help("use two Services");
    }
}

fn check_ping_pong(ping_pong: PingPong, findings: &mut Findings) {
    let ping = ping_pong.ping_service;
    let at = CANARY.field("pingPong");
    for (field, service) in [("pingService", ping), ("pongService", ping_pong.pong_service)] {
        if service.is_empty() {
            findings
                .required(&PING_PONG, &at.field(field), "ping-pong cannot take turns without this Service")
                .help("name a Service that selects the Rollout's pods");
        }
    }
    if !ping.is_empty() && ping == ping_pong.pong_service {
        findings
            .duplicate(
                &PING_PONG,
                &at.field("pingService"),
                format_args!("`{ping}` is also the pong service, so traffic could never move"),
            )
            .help("use two Services");
    }
}

fn check_ping_pong_router(routing: &TrafficRouting, findings: &mut Findings) {
    if routing.alb.is_none() && routing.istio.is_none() && !routing.has_plugin() {
        findings
            .required(
                &PING_PONG,
                &ALB.at,
                "only ALB, Istio and plugins can run ping-pong, so the Rollout would not start",
            )
            .help("add one of them, or remove `pingPong`");
    } else if routing.alb.is_some() && routing.root_service().is_none() {
        findings
            .required(
                &PING_PONG,
                &ALB.at.field("rootService"),
                "ping-pong has no action to write its weights to",
            )
            .help("name the service that the Ingress's paths use");
    }
}
