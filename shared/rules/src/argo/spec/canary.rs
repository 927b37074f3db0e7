//! How a canary scales its pods, and the rules that it shares with `rollout-ingress`.

use std::num::IntErrorKind;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::manifest::Canary;
use crate::argo::canary::check_without_ingresses;
use crate::argo::model::{self, CANARY, ROUTING, STEPS};
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// `maxSurge` and `maxUnavailable` are numbers or percentages, and are not both zero.
    ///
    /// With both at zero the controller could neither add a new pod nor remove an old one, so it does not
    /// start the Rollout. If it cannot read one of them it takes both for zero, and a release without a
    /// router stalls; that is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    /// -      maxSurge: 0%
    /// +      maxSurge: 25%
    ///        maxUnavailable: 0
    /// ```
    SURGE = "argo/surge";

    /// A canary scales its pods apart from their traffic only if it has `trafficRouting`.
    ///
    /// Without a router, a version's share of the traffic is its share of the pods. So the controller does
    /// not start such a Rollout with `setCanaryScale`, `dynamicStableScale` or `scaleDownDelaySeconds`.
    /// With a router, it refuses the last two together.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    /// +      trafficRouting: {smi: {}}
    ///        steps:
    ///          - setCanaryScale: {replicas: 1}
    /// ```
    CANARY_SCALE = "argo/canary-scale";
}

/// `written` is the JSON from which `canary` was decoded.
pub(super) fn check(canary: &Canary, written: Json, findings: &mut Findings) {
    check_surge(canary, findings);
    check_scaling(canary, findings);
    check_shared_rules(canary, written, findings);
}

fn check_surge(canary: &Canary, findings: &mut Findings) {
    let limits = [("maxSurge", &canary.max_surge), ("maxUnavailable", &canary.max_unavailable)]
        .map(|(field, limit)| (field, limit.readable().and_then(Option::as_ref)));
    if limits.iter().all(|(_, limit)| limit.is_some_and(counts_as_zero)) {
        findings
            .invalid(
                &SURGE,
                &CANARY.field("maxSurge"),
                "it and `maxUnavailable` both count as zero, so no pod could be replaced",
            )
            .help("set one of them to a number or a percentage above zero");
        return;
    }
    for (field, limit) in limits {
        if let Some(IntOrString::String(text)) = limit
            && text.replace('%', "").parse::<i64>().is_err()
        {
            findings
                .risky(
                    &SURGE,
                    &CANARY.field(field),
                    format_args!("the controller cannot read `{text}`, and would take both limits for zero"),
                )
                .help("use a whole number, or a whole percentage such as `25%`");
        }
    }
}

/// The controller's validation reads any text as zero that is neither a number nor digits before a `%`.
fn counts_as_zero(limit: &IntOrString) -> bool {
    let text = match limit {
        IntOrString::Int(number) => return *number == 0,
        IntOrString::String(text) => text,
    };
    let percent = text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    match percent.unwrap_or(text).parse::<i64>() {
        Ok(number) => number == 0,
        Err(error) => !matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow),
    }
}

fn check_scaling(canary: &Canary, findings: &mut Findings) {
    let has_delay = matches!(canary.scale_down_delay_seconds.readable(), Some(Some(_)));
    let is_dynamic = canary.dynamic_stable_scale.readable() == Some(&true);
    if canary.traffic_routing.is_some() {
        if has_delay && is_dynamic {
            findings
                .forbidden(
                    &CANARY_SCALE,
                    &CANARY.field("dynamicStableScale"),
                    "it removes the old pods that `scaleDownDelaySeconds` keeps, so the Rollout would not start",
                )
                .help("remove one of the two");
        }
        return;
    }
    let mut needs_router = |at: &Path| {
        findings
            .forbidden(&CANARY_SCALE, at, "it needs a router, so the Rollout would not start")
            .help(format_args!("remove it, or add `{ROUTING}`"));
    };
    if has_delay {
        needs_router(&CANARY.field("scaleDownDelaySeconds"));
    }
    if is_dynamic {
        needs_router(&CANARY.field("dynamicStableScale"));
    }
    for (index, _) in canary.readable_steps().filter(|(_, step)| step.set_canary_scale.is_some()) {
        needs_router(&STEPS.index(index).field("setCanaryScale"));
    }
}

/// With nginx or ALB, `rollout-ingress` reports these faults.
fn check_shared_rules(canary: &Canary, written: Json, findings: &mut Findings) {
    let routers = canary.traffic_routing.as_ref();
    if routers.is_some_and(|routers| routers.nginx.is_some() || routers.alb.is_some()) {
        return;
    }
    let Some(traffic_routing) = written.get("trafficRouting").decode(&ROUTING, findings) else { return };
    let shared = model::Canary {
        stable_service: canary.stable_service,
        canary_service: canary.canary_service,
        ping_pong: canary.ping_pong,
        traffic_routing,
        // Their wrong types were reported when `canary` was decoded.
        steps: written.get("steps").decode_leniently(),
    };
    check_without_ingresses(&shared, routers.is_some(), findings);
}
