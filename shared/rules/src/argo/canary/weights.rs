//! The shares of traffic that a canary asks for.

use crate::argo::model::{Canary, Experiment, ROUTING, STEPS, TrafficRouting};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// `maxTrafficWeight` comes with nginx or a plugin, and is at most 100 beside ALB.
    ///
    /// It changes the total that weights are a share of. The controller refuses it for any other router.
    /// ALB always gives the stable pods 100 minus the other weights, so a larger total could make their
    /// share negative.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          alb: {ingress: public, servicePort: 80}
    /// -        maxTrafficWeight: 1000
    /// ```
    MAX_WEIGHT = "argo/max-traffic-weight";

    /// A step's weight is in range, and an experiment's weight has a router that can apply it.
    ///
    /// A weight runs from 0 to `maxTrafficWeight`, which is 100 by default. Only ALB, SMI, Istio and
    /// plugins can send a share of traffic to an experiment. The controller does not start a Rollout that
    /// asks for anything else.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {nginx: {stableIngress: public}}
    ///        steps:
    /// -        - setWeight: 200
    /// +        - setWeight: 20
    /// ```
    STEP_WEIGHT = "argo/step-weight";
}

const DEFAULT_MAX_WEIGHT: i32 = 100;

pub(super) fn check(canary: &Canary, findings: &mut Findings) {
    let routing = &canary.traffic_routing;
    check_max_weight(routing, findings);
    let max = routing.max_traffic_weight.unwrap_or(DEFAULT_MAX_WEIGHT);
    for (index, step) in canary.readable_steps() {
        let at = STEPS.index(index);
        if let Some(weight) = step.set_weight {
            check_weight(weight, max, &at.field("setWeight"), findings);
        }
        if let Some(experiment) = &step.experiment {
            check_experiment(experiment, routing, &at.field("experiment"), findings);
        }
    }
}

fn check_max_weight(routing: &TrafficRouting, findings: &mut Findings) {
    let Some(max) = routing.max_traffic_weight else { return };
    let at = ROUTING.field("maxTrafficWeight");
    if routing.nginx.is_none() && !routing.has_plugin() {
        findings
            .forbidden(&MAX_WEIGHT, &at, "only nginx and plugins can use it, so the Rollout would not start")
            .help("remove it");
    } else if routing.alb.is_some() && max > DEFAULT_MAX_WEIGHT {
        findings
            .invalid(
                &MAX_WEIGHT,
                &at,
                format_args!(
                    "ALB's stable share is 100 minus the rest, and weights up to {max} would make it negative"
                ),
            )
            .help("use at most 100");
    }
}

fn check_weight(weight: i32, max: i32, at: &Path, findings: &mut Findings) {
    if !(0..=max).contains(&weight) {
        findings
            .invalid(
                &STEP_WEIGHT,
                at,
                format_args!("{weight} is out of range, so the Rollout would not start"),
            )
            .help(format_args!("use 0 to {max}"));
    }
}

fn check_experiment(experiment: &Experiment, routing: &TrafficRouting, at: &Path, findings: &mut Findings) {
    if routing.alb.is_some() || routing.smi.is_some() || routing.istio.is_some() || routing.has_plugin() {
        return;
    }
    for (index, template) in experiment.templates.iter().enumerate() {
        if template.weight.is_some() {
            findings
                .forbidden(
                    &STEP_WEIGHT,
                    &at.field("templates").index(index).field("weight"),
                    "no router here can send a share of traffic to an experiment, so the Rollout would not start",
                )
                .help("remove the weight, or route with ALB, SMI, Istio or a plugin");
        }
    }
}
