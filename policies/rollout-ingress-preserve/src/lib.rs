//! Keeps other writers from undoing what Argo Rollouts wrote to an Ingress.

use tidegate_rules::argo::preserve::{self, Options};
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings, rule};

tidegate_guest::export!(RolloutIngressPreserve, "rollout-ingress-preserve", [preserve::RULES, rule::LOOKUPS]);

struct RolloutIngressPreserve(Options);

impl Policy for RolloutIngressPreserve {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Options::configure(settings).map(Self)
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        preserve::repair(request, &self.0, cluster, findings)
    }
}
