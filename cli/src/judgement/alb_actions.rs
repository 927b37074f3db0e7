//! The ALB actions that the Argo Rollouts controller would write on Ingresses.
//!
//! Git rightly lacks them. `alb-annotations` sees one Ingress and must warn, but the files can show
//! that a Rollout is about to write the action.

use std::collections::HashSet;

use anyhow::Result;
use tidegate_rules::{Json, Severity};

use super::repeats::PolicyFinding;
use crate::objects::Object;

const MISSING_ACTION: &str = "alb/missing-action";

#[derive(PartialEq, Eq, Hash)]
struct Action {
    namespace: String,
    ingress: String,
    service: String,
}

pub(super) struct AlbActions(HashSet<Action>);

impl AlbActions {
    pub(super) fn of(objects: &[Object]) -> Result<Self> {
        let mut actions = HashSet::new();
        for rollout in objects.iter().filter(|object| object.id.is_a("argoproj.io", "Rollout")) {
            let document = rollout.parse()?;
            let canary = document.root().at("spec.strategy.canary");
            let alb = canary.at("trafficRouting.alb");
            let service = alb.get("rootService").non_empty().unwrap_or(canary.get("stableService").text());
            let ingresses = alb.get("ingresses").items().chain([alb.get("ingress")]);
            actions.extend(ingresses.filter_map(Json::non_empty).map(|ingress| Action {
                namespace: rollout.id.namespace.clone(),
                ingress: ingress.to_owned(),
                service: service.to_owned(),
            }));
        }
        Ok(Self(actions))
    }

    /// Drops each warning that one of these is missing. An error stays, because the cluster would give it.
    pub(super) fn settle(&self, ingress: &Object, findings: &mut Vec<PolicyFinding>) -> Result<()> {
        let is_such_a_warning = |found: &PolicyFinding| {
            found.finding.rule.id == MISSING_ACTION && found.finding.severity == Severity::Warning
        };
        if self.0.is_empty() || !findings.iter().any(is_such_a_warning) {
            return Ok(());
        }
        let document = ingress.parse()?;
        let will_be_written = |found: &PolicyFinding| {
            let backend = ingress.outline.locate(document.root(), found.finding.steps()).value;
            let service = backend.at("service.name").non_empty().unwrap_or(backend.get("serviceName").text());
            self.0.contains(&Action {
                namespace: ingress.id.namespace.clone(),
                ingress: ingress.id.name.clone(),
                service: service.to_owned(),
            })
        };
        findings.retain(|found| !(is_such_a_warning(found) && will_be_written(found)));
        Ok(())
    }
}
