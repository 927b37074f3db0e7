//! The steps that route requests by header, or mirror them.

use std::collections::BTreeSet;

use crate::argo::model::{Canary, ROUTING, STEPS, TrafficRouting};
use crate::collect::InsertAll;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A header or mirror route has a router that can make it, and is listed in `managedRoutes`.
    ///
    /// ALB, Istio, APISIX and plugins can route by header, and only Istio and plugins can mirror. The
    /// controller makes only the routes that `managedRoutes` lists, and does not start a Rollout whose steps
    /// set another.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          alb: {ingress: public, servicePort: 80}
    /// +        managedRoutes: [{name: testers}]
    ///        steps:
    ///          - setHeaderRoute:
    ///              name: testers
    ///              match: [{headerName: X-Tester, headerValue: {exact: "1"}}]
    /// ```
    ROUTE_STEP = "argo/route-step";
}

pub(super) fn check(canary: &Canary, has_routing: bool, findings: &mut Findings) {
    let routing = &canary.traffic_routing;
    let managed_routes = routing.route_names().insert_all();
    let mut has_route_step = false;
    for (index, step) in canary.readable_steps() {
        let step_at = STEPS.index(index);
        if let Some(route) = &step.set_header_route {
            let at = step_at.field("setHeaderRoute");
            check_header_router(routing, &at, findings);
            check_listed(route.name, &managed_routes, &at, findings);
            has_route_step = true;
        }
        if let Some(route) = &step.set_mirror_route {
            let at = step_at.field("setMirrorRoute");
            check_mirror_router(routing, &at, findings);
            check_listed(route.name, &managed_routes, &at, findings);
            has_route_step = true;
        }
    }
    if has_routing && has_route_step && managed_routes.is_empty() {
        findings
            .required(
                &ROUTE_STEP,
                &ROUTING.field("managedRoutes"),
                "a step sets a route, but the controller makes only the routes listed here",
            )
            .help("list the name of each header and mirror route");
    }
}

fn check_header_router(routing: &TrafficRouting, at: &Path, findings: &mut Findings) {
    if routing.alb.is_none() && routing.istio.is_none() && routing.apisix.is_none() && !routing.has_plugin() {
        findings
            .forbidden(&ROUTE_STEP, at, "no router here can route by header, so the Rollout would not start")
            .help("remove the step, or route with ALB, Istio, APISIX or a plugin");
    }
}

fn check_mirror_router(routing: &TrafficRouting, at: &Path, findings: &mut Findings) {
    if routing.istio.is_none() && !routing.has_plugin() {
        findings
            .forbidden(&ROUTE_STEP, at, "no router here can mirror traffic, so the Rollout would not start")
            .help("remove the step, or route with Istio or a plugin");
    }
}

fn check_listed(name: &str, managed_routes: &BTreeSet<&str>, at: &Path, findings: &mut Findings) {
    if !managed_routes.is_empty() && !managed_routes.contains(name) {
        findings
            .not_found(
                &ROUTE_STEP,
                at,
                format_args!("`{name}` is not a managed route, so the Rollout would not start"),
            )
            .help(format_args!("add it to `{ROUTING}.managedRoutes`"));
    }
}
