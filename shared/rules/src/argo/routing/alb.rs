//! What an Application Load Balancer can do of what a Rollout asks.

use crate::argo::MAX_STICKY_SECONDS;
use crate::argo::model::{ALB, Alb, Canary, HeaderRoute, STEPS};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The ALB service port is 1 to 65535, and stickiness lasts 1 to 604800 seconds.
    ///
    /// The controller copies both into the action that holds the weights. With any other value that action
    /// never reaches the load balancer, so no traffic moves.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        alb: {ingress: public}
    /// +        alb: {ingress: public, servicePort: 80}
    /// ```
    ALB_LIMITS = "argo/alb-limits";

    /// With ALB, a header is matched by `exact` alone.
    ///
    /// The controller does not start an ALB Rollout whose header route uses `regex` or `prefix`.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          alb: {ingress: public, servicePort: 80}
    ///          managedRoutes: [{name: testers}]
    ///        steps:
    ///          - setHeaderRoute:
    ///              name: testers
    /// -            match: [{headerName: X-Team, headerValue: {prefix: qa}}]
    /// +            match: [{headerName: X-Team, headerValue: {exact: qa}}]
    /// ```
    HEADER_MATCH = "argo/header-match";
}

pub(super) fn check(canary: &Canary, findings: &mut Findings) {
    let Some(alb) = &canary.traffic_routing.alb else { return };
    check_limits(alb, findings);
    for (index, step) in canary.readable_steps() {
        if let Some(route) = &step.set_header_route {
            check_matches(route, &STEPS.index(index).field("setHeaderRoute.match"), findings);
        }
    }
}

fn check_limits(alb: &Alb, findings: &mut Findings) {
    if !(1..=65_535).contains(&alb.service_port) {
        findings
            .invalid(
                &ALB_LIMITS,
                &ALB.at.field("servicePort"),
                "the action would forward to a port that cannot exist",
            )
            .help("set it to the Services' port, from 1 to 65535");
    }
    let seconds = alb.stickiness_config.duration_seconds;
    if alb.stickiness_config.enabled && !(1..=MAX_STICKY_SECONDS).contains(&seconds) {
        findings
            .invalid(
                &ALB_LIMITS,
                &ALB.at.field("stickinessConfig.durationSeconds"),
                format_args!("AWS refuses stickiness of {seconds} seconds, so no weight could be set"),
            )
            .help(format_args!("use 1 to {MAX_STICKY_SECONDS}"));
    }
}

fn check_matches(route: &HeaderRoute, at: &Path, findings: &mut Findings) {
    for (index, header) in route.matches.iter().enumerate() {
        let value = &header.header_value;
        if value.exact.is_empty() || !value.regex.is_empty() || !value.prefix.is_empty() {
            findings
                .invalid(
                    &HEADER_MATCH,
                    &at.index(index),
                    "ALB routes match only exact values, so the Rollout would not start",
                )
                .help("set `headerValue.exact`, and neither `regex` nor `prefix`");
        }
    }
}
