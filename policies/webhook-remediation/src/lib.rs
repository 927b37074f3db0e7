//! Repairs webhooks that could stop a cluster from starting.

use tidegate_rules::gardener::{self, Profile, Scope};
use tidegate_rules::kube::names;
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings};

tidegate_guest::export!(
    WebhookRemediation,
    "webhook-remediation",
    [gardener::REMEDIATION_RULES, gardener::WEBHOOK_RULES]
);

struct WebhookRemediation {
    scope: Scope,
    annotation: String,
}

impl Policy for WebhookRemediation {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let scope = Scope::configure(settings, Profile::CURRENT)?;
        let annotation = settings.text(
            "annotation",
            gardener::WARNING_ANNOTATION,
            "The annotation that lists what was changed, or an empty string for none.",
        )?;
        if !annotation.is_empty() && !names::is_annotation_key(annotation) {
            return Err(InvalidSettings::new("annotation", names::QUALIFIED_NAME_HELP));
        }
        Ok(Self { scope, annotation: annotation.to_owned() })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        _: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let configuration = self.scope.configuration(request, findings)?;
        let mut patch = Patch::of(request.object);
        gardener::remediate(&configuration, &self.scope, &self.annotation, &mut patch, findings);
        patch.finish()
    }
}
