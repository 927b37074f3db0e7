//! The shape of each step of a canary.

use std::fmt::Display;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::manifest::{Canary, Step};
use crate::argo::model::{STEPS, StringMatch};
use crate::go::parse_duration;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A step has an action, and at most one of `setWeight`, `pause`, `experiment` and `analysis`.
    ///
    /// The controller does not start a Rollout with any other step. In YAML a bare `pause:` is null, and
    /// counts as absent; a pause without an end is `pause: {}`.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - setWeight: 20
    /// -          pause: {}
    /// +        - pause: {}
    /// ```
    STEP_ACTION = "argo/step-action";

    /// A pause lasts a whole number of seconds, or a duration in `s`, `m` and `h`.
    ///
    /// The controller does not start a Rollout with a pause that is negative or that it cannot read. It has
    /// no unit for days.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    /// -        - pause: {duration: 1d}
    /// +        - pause: {duration: 24h}
    /// ```
    PAUSE_DURATION = "argo/pause-duration";

    /// A route matches a header, a method or a path by exactly one of `exact`, `prefix` and `regex`.
    ///
    /// The controller does not start a Rollout with a match that has none of them, or several.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          istio: {virtualService: {name: web}}
    ///          managedRoutes: [{name: testers}]
    ///        steps:
    ///          - setHeaderRoute:
    ///              name: testers
    /// -            match: [{headerName: X-Team, headerValue: {exact: qa, prefix: qa-}}]
    /// +            match: [{headerName: X-Team, headerValue: {prefix: qa}}]
    /// ```
    ROUTE_MATCH = "argo/route-match";
}

pub(super) fn check(canary: &Canary, findings: &mut Findings) {
    // ALB matches headers in one way only, which `rollout-ingress` checks.
    let has_alb = canary.traffic_routing.as_ref().is_some_and(|routers| routers.alb.is_some());
    for (index, step) in canary.readable_steps() {
        let at = STEPS.index(index);
        check_action(step, &at, findings);
        if let Some(duration) = step.pause.as_ref().and_then(|pause| pause.duration.as_ref()) {
            check_pause(duration, &at.field("pause.duration"), findings);
        }
        if let Some(route) = step.set_header_route.as_ref().filter(|_| !has_alb) {
            let at = at.field("setHeaderRoute.match");
            for (index, header) in route.matches.iter().enumerate() {
                check_match(&header.header_value, &at.index(index).field("headerValue"), findings);
            }
        }
        if let Some(route) = &step.set_mirror_route {
            let at = at.field("setMirrorRoute.match");
            for (index, request) in route.matches.iter().enumerate() {
                for (field, ways) in [("method", &request.method), ("path", &request.path)] {
                    if let Some(ways) = ways {
                        check_match(ways, &at.index(index).field(field), findings);
                    }
                }
            }
        }
    }
}

fn check_action(step: &Step, at: &Path, findings: &mut Findings) {
    let exclusive = [
        ("setWeight", step.set_weight.is_some()),
        ("pause", step.pause.is_some()),
        ("experiment", step.experiment.is_some()),
        ("analysis", step.analysis.is_some()),
    ];
    let has_other_action = step.set_canary_scale.is_some()
        || step.set_header_route.is_some()
        || step.set_mirror_route.is_some()
        || step.plugin.is_some();
    let mut actions = exclusive.into_iter().filter_map(|(name, is_set)| is_set.then_some(name));
    match (actions.next(), actions.next()) {
        (None, _) if !has_other_action => findings
            .required(&STEP_ACTION, at, "the step has no action, so the Rollout would not start")
            .help("give it one, such as `setWeight`; a pause without an end is `pause: {}`"),
        (Some(first), Some(second)) => findings
            .forbidden(
                &STEP_ACTION,
                at,
                format_args!("the step has both `{first}` and `{second}`, so the Rollout would not start"),
            )
            .help("give each a step of its own"),
        _ => {}
    }
}

fn check_pause(duration: &IntOrString, at: &Path, findings: &mut Findings) {
    let (seconds, written): (_, &dyn Display) = match duration {
        IntOrString::Int(seconds) => (Some(*seconds), seconds),
        IntOrString::String(text) => (whole_seconds(text), text),
    };
    if seconds.is_none_or(i32::is_negative) {
        findings
            .invalid(
                &PAUSE_DURATION,
                at,
                format_args!("the controller cannot wait for `{written}`, so the Rollout would not start"),
            )
            .help("use a number of seconds, or a duration such as `90s` or `1h30m`");
    }
}

/// The controller keeps a pause in 32 bits, and drops any fraction of a second.
fn whole_seconds(text: &str) -> Option<i32> {
    text.parse().ok().or_else(|| (parse_duration(text)? / 1_000_000_000).try_into().ok())
}

fn check_match(StringMatch { exact, regex, prefix }: &StringMatch, at: &Path, findings: &mut Findings) {
    let ways = [exact, regex, prefix].iter().filter(|way| !way.is_empty()).count();
    if ways != 1 {
        findings
            .invalid(
                &ROUTE_MATCH,
                at,
                format_args!("it has {ways} ways to match, so the Rollout would not start"),
            )
            .help("set exactly one of `exact`, `prefix` and `regex`");
    }
}
