//! The policy `rollout-analysis`.

use super::model::TemplateRef;
use super::{schedule, template, uses};
use crate::argo::review::Severities;
use crate::rule::LOOKUP_RULES;
use crate::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, RuleSet, Rulebook, Settings, kinds};

/// Rejects an analysis template that could not run, and a Rollout or an Experiment that could not start its analyses.
#[derive(Clone, Debug)]
pub struct RolloutAnalysis {
    severities: Severities,
}

impl Rulebook for RolloutAnalysis {
    const RULES: &'static [RuleSet] = &[
        template::RULES,
        schedule::RULES,
        template::provider::RULES,
        template::job::RULES,
        template::condition::RULES,
        uses::set::RULES,
        uses::metrics::RULES,
        uses::arguments::RULES,
        uses::sources::RULES,
        uses::patterns::RULES,
        LOOKUP_RULES,
    ];
}

impl Policy for RolloutAnalysis {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { severities: Severities::configure(settings)? })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let cluster_scope = request.is_about(&kinds::CLUSTER_ANALYSIS_TEMPLATE);
        if cluster_scope || request.is_about(&kinds::ANALYSIS_TEMPLATE) {
            let itself = TemplateRef { template_name: request.name(), cluster_scope };
            self.severities.review(request, cluster, findings, |object, context| {
                template::check(object, itself, context.findings);
            });
        } else if request.is_about(&kinds::ROLLOUT) {
            self.severities.review(request, cluster, findings, uses::check_rollout);
        } else if request.is_about(&kinds::EXPERIMENT) {
            self.severities.review(request, cluster, findings, uses::check_experiment);
        }
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        let may_use_templates = request.is_about(&kinds::ROLLOUT) || request.is_about(&kinds::EXPERIMENT);
        crate::argo::review::has_spec_to_judge(request)
            && (!may_use_templates || uses::has_analysis(request.object))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{FakeCluster, messages, yaml};

    /// What the policy says of a Rollout whose steps each use the template `t0`.
    fn said_of(steps: usize, templates: impl Iterator<Item = Value>) -> Vec<String> {
        let templates = templates.enumerate().map(|(index, spec)| {
            json!({"kind": "AnalysisTemplate", "metadata": {"name": format!("t{index}")}, "spec": spec})
        });
        let cluster = FakeCluster::of(&templates.collect::<Value>().to_string());
        let steps = vec![json!({"analysis": {"templates": [{"templateName": "t0"}]}}); steps];
        let request = json!({
            "operation": "CREATE",
            "kind": {"group": "argoproj.io", "kind": "Rollout"},
            "object": {"spec": {"strategy": {"canary": {"steps": steps}}}},
        });
        let policy = Settings::read(yaml("{}"), RolloutAnalysis::configure).unwrap();
        messages(|findings| {
            let request = Request::read(yaml(&request.to_string()), findings).unwrap();
            policy.review(&request, &cluster, findings);
        })
    }

    #[test]
    fn templates_that_all_include_each_other_are_walked_once() {
        let all: Value = (0..40).map(|index| json!({"templateName": format!("t{index}")})).collect();
        let said = said_of(
            1,
            (0..40).map(|index| json!({"templates": all, "metrics": [{"name": format!("m{index}")}]})),
        );
        assert!(matches!(&said[..], [cycle] if cycle.contains("`t0` reaches itself")), "{said:?}");
    }

    #[test]
    fn many_uses_of_a_large_template_stop_with_one_warning() {
        let metrics: Value = (0..1000).map(|index| json!({"name": format!("m{index}")})).collect();
        let said = |steps| said_of(steps, std::iter::once(json!({"metrics": metrics})));
        assert_eq!(said(50), [""; 0]);
        assert!(matches!(&said(100)[..], [stop] if stop.contains("too much to compare")));
    }
}
