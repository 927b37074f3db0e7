//! Rejects a Rollout that could not shift traffic through its nginx or ALB Ingresses.

use tidegate_rules::argo::routing::{self, IngressApi, Options};
use tidegate_rules::settings::DENY_OR_WARN;
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings, rule};

tidegate_guest::export!(RolloutIngress, "rollout-ingress", [routing::RULES, rule::LOOKUPS]);

struct RolloutIngress(Options);

impl Policy for RolloutIngress {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self(Options {
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
            on_mismatch: settings.choice(
                "onMismatch",
                DENY_OR_WARN,
                "What to do when a Rollout disagrees with an Ingress or another Rollout. `warn` suits tools that dry-run a whole commit against the old cluster state.",
            )?,
            api: IngressApi::configure(settings)?,
        }))
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        routing::check(request, self.0, cluster, findings);
        None
    }
}
