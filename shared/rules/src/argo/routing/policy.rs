//! The policy `rollout-ingress`.

use super::context::Context;
use super::mode::IngressApi;
use super::references::References;
use super::{alb, derived_names, ingresses, references, rivals};
use crate::argo::canary;
use crate::argo::model::{Rollout, routes_through_ingresses};
use crate::argo::review::severity_of_mismatch;
use crate::deletion::Exempt;
use crate::json::Type;
use crate::rule::LOOKUP_RULES;
use crate::settings::DENY_OR_WARN;
use crate::{
    Cluster, Findings, InvalidSettings, Json, Lookups, Patch, Policy, Request, RuleSet, Rulebook, Settings,
    Severity, kinds,
};

/// Rejects a Rollout that could not shift traffic through its nginx or ALB Ingresses.
#[derive(Clone, Debug)]
pub struct RolloutIngress {
    pub(crate) on_missing_reference: Severity,
    pub(crate) on_lookup_error: Severity,
    pub(crate) on_mismatch: Severity,
    pub(crate) api: IngressApi,
    pub(crate) allows_lists: bool,
}

impl Rulebook for RolloutIngress {
    const RULES: &'static [RuleSet] = &[
        references::RULES,
        canary::services::RULES,
        canary::weights::RULES,
        canary::route_steps::RULES,
        alb::RULES,
        derived_names::RULES,
        ingresses::RULES,
        rivals::RULES,
        LOOKUP_RULES,
    ];
}

impl Policy for RolloutIngress {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
            on_mismatch: settings.choice(
                "onMismatch",
                DENY_OR_WARN,
                "What to do when a Rollout disagrees with an Ingress or another Rollout. `warn` suits tools that dry-run a whole commit against the old cluster state. An audit fails it either way.",
            )?,
            api: IngressApi::configure(settings)?,
            allows_lists: settings.allow_lists(
                "Lists the namespace's Rollouts, for `argo/rival-canary` and `argo/rival-action`. Each namespace's list starts a watch in the policy server that never ends. `false` skips those two rules.",
            )?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        if let Some(rollout) = rollout_to_judge(request, findings) {
            self.check(&rollout, request, cluster, findings);
        }
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        rollout_to_judge(request, &mut Findings::keeping(0)).is_some()
    }
}

impl RolloutIngress {
    fn check(&self, rollout: &Rollout, request: &Request, cluster: &dyn Cluster, findings: &mut Findings) {
        let references = References::read(rollout, findings);
        canary::check(&rollout.canary, findings);
        alb::check(&rollout.canary, findings);
        derived_names::check(&rollout.canary, findings);
        references.check_canary_names(rollout, findings);

        let mut context = Context {
            rollout,
            namespace: request.namespace_or_default(),
            api: self.api,
            on_missing_reference: self.on_missing_reference,
            on_mismatch: severity_of_mismatch(self.on_mismatch, request),
            lookups: Lookups::new(cluster, self.on_lookup_error)
                .following_references(self.on_missing_reference),
            findings,
        };
        // Rollouts are listed first, so that a long list of Ingresses cannot use up the lookups before that.
        if self.allows_lists {
            rivals::check(&references, &mut context);
        }
        ingresses::check(&references, &mut context);
    }
}

/// The request's Rollout, if it routes through Ingresses and the write changes how.
fn rollout_to_judge<'a>(request: &Request<'a>, findings: &mut Findings) -> Option<Rollout<'a>> {
    if !request.is_about(&kinds::ROLLOUT) || Exempt::Updates.covers(request) {
        return None;
    }
    let write = request.write(findings)?;
    // A new image or a rollback must get through, whatever has become of the Ingresses.
    if !routes_through_ingresses(write.new, findings)
        || write.old.is_some_and(|old| routes_alike(write.new, old))
    {
        return None;
    }
    Rollout::read(write.new, findings)
}

/// It compares the JSON, so that a change to a field that no rule reads counts too.
fn routes_alike(new: Json, old: Json) -> bool {
    let [new, old] = [new, old].map(|rollout| rollout.at("spec.strategy.canary"));
    ["stableService", "canaryService", "pingPong", "trafficRouting", "steps"]
        .iter()
        .all(|field| new.get(field).equals_ignoring(old.get(field), is_omitted_by_go))
}

fn is_omitted_by_go(value: Json) -> bool {
    match value.type_of() {
        Type::Bool => !value.is_true(),
        Type::Object => false,
        _ => value.is_empty(),
    }
}
