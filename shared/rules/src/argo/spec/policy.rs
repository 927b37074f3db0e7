//! The policy `rollout-spec`.

use super::manifest::{SPEC, Spec};
use super::{
    blue_green, canary, counts, env_names, experiment, experiment_service, experiment_step, pod_metadata,
    selector, services, steps, strategy, workload,
};
use crate::argo::canary::{route_steps, services as canary_services, weights};
use crate::argo::review::{Context, Severities};
use crate::kube::{ObjectMeta, pod};
use crate::rule::LOOKUP_RULES;
use crate::{
    Cluster, Findings, InvalidSettings, Json, Patch, Policy, Request, RuleSet, Rulebook, Settings, kinds,
};

/// Rejects a Rollout or an Experiment that its controller would refuse to run.
#[derive(Clone, Debug)]
pub struct RolloutSpec {
    severities: Severities,
}

impl Rulebook for RolloutSpec {
    const RULES: &'static [RuleSet] = &[
        counts::RULES,
        workload::RULES,
        selector::RULES,
        strategy::RULES,
        blue_green::RULES,
        canary::RULES,
        canary_services::RULES,
        weights::RULES,
        route_steps::RULES,
        steps::RULES,
        pod_metadata::RULES,
        services::RULES,
        experiment::RULES,
        experiment_step::RULES,
        experiment_service::RULES,
        pod::LABEL_RULES,
        pod::CONTAINER_RULES,
        pod::PORT_RULES,
        pod::VOLUME_RULES,
        pod::MOUNT_RULES,
        pod::RESOURCE_RULES,
        pod::HANDLER_RULES,
        pod::PROBE_RULES,
        pod::ENV_RULES,
        pod::LIFECYCLE_RULES,
        pod::SETTING_RULES,
        env_names::RULES,
        LOOKUP_RULES,
    ];
}

impl Policy for RolloutSpec {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { severities: Severities::configure(settings)? })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        if request.is_about(&kinds::ROLLOUT) {
            self.severities.review(request, cluster, findings, |rollout, context| {
                check_rollout(rollout, request.stored_object(), context);
            });
        } else if request.is_about(&kinds::EXPERIMENT) {
            self.severities.review(request, cluster, findings, |object, context| {
                experiment::check(object, context.findings);
            });
        }
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        crate::argo::review::has_spec_to_judge(request)
    }
}

fn check_rollout(rollout: Json, stored: Option<Json>, context: &mut Context) {
    let written = rollout.get("spec");
    let Some(spec) = written.decode::<Spec>(&SPEC, context.findings) else { return };
    let name = ObjectMeta::of(rollout).name();

    counts::check(&spec, context.findings);
    let pods = workload::check(&spec, written.get("template"), context);
    selector::check(&spec, &pods, context);
    selector::check_unchanged(&spec, stored, context.findings);
    strategy::check(&spec, context.findings);
    if let Some(strategy) = spec.blue_green() {
        blue_green::check(strategy, &spec, context.findings);
    }
    if let Some(strategy) = spec.canary() {
        canary::check(strategy, written.at("strategy.canary"), context.findings);
        steps::check(strategy, context.findings);
        experiment_step::check(strategy, name, &pods, context.findings);
    }
    pod_metadata::check(&spec, &pods, context);
    services::check(&spec, name, &pods, context);
}
