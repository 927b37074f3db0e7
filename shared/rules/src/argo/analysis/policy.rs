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
}
