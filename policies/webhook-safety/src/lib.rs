//! Rejects webhooks that could stop a cluster from starting.

use tidegate_rules::gardener::{self, Profile, Scope};
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings};

tidegate_guest::export!(WebhookSafety, "webhook-safety", [gardener::WEBHOOK_RULES, gardener::SAFETY_RULES]);

struct WebhookSafety(Scope);

impl Policy for WebhookSafety {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Scope::configure(settings, Profile::ALL).map(Self)
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        _: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let configuration = self.0.configuration(request, findings)?;
        gardener::check_webhooks(&configuration, &self.0, findings);
        None
    }
}
