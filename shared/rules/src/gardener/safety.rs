//! The policy `webhook-safety`.

use super::configuration::{Configuration, Scope, WARNING_ANNOTATION};
use super::faults;
use super::profile::Profile;
use crate::rule::rules;
use crate::{
    Cluster, Findings, InvalidSettings, Patch, Path, Policy, Request, RuleSet, Rulebook, Settings, Severity,
};

rules! {
    /// Warns. A configuration does not have the annotation `gardener.cloud/warning`.
    ///
    /// A remediator leaves that annotation after it has weakened a webhook, and Gardener refuses to
    /// hibernate the cluster while it is there. Make the same change where the configuration comes
    /// from, and then remove the annotation. Only the profile `gardener` checks this.
    ///
    /// ```diff
    ///  kind: ValidatingWebhookConfiguration
    ///  metadata:
    ///    name: guard
    /// -  annotations:
    /// -    gardener.cloud/warning: "tidegate changed: webhooks[0].failurePolicy"
    /// ```
    REMEDIATION_MARK = "gardener/remediation-mark";
}

/// Rejects webhooks that could stop a cluster from starting.
#[derive(Debug)]
pub struct WebhookSafety {
    scope: Scope,
}

impl Rulebook for WebhookSafety {
    const RULES: &'static [RuleSet] = &[faults::RULES, RULES];
}

impl Policy for WebhookSafety {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { scope: Scope::configure(settings, Profile::ALL)? })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        _: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        check_webhooks(&self.scope.configuration(request, findings)?, &self.scope, findings);
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        let configuration = self.scope.configuration(request, &mut Findings::keeping(0));
        configuration.is_some_and(|configuration| !configuration.is_trusted(&self.scope.model))
    }
}

/// Reports every fault of every webhook. An update may keep the faults that are already stored.
pub fn check_webhooks(configuration: &Configuration, scope: &Scope, findings: &mut Findings) {
    if configuration.is_trusted(&scope.model) {
        return;
    }
    let Some(webhooks) = configuration.webhooks(findings) else { return };
    for (at, webhook) in webhooks {
        let faults = faults::of(&webhook, &scope.model);
        if !faults.is_empty() {
            let severity =
                if configuration.already_had(&webhook) { Severity::Warning } else { Severity::Error };
            faults::report(&faults, &webhook, &at, severity, findings);
        }
    }
    if configuration.is_marked_remediated(&scope.model) {
        findings
            .risky(
                &REMEDIATION_MARK,
                &Path::new("metadata.annotations").key(WARNING_ANNOTATION),
                "Gardener will refuse to hibernate this cluster",
            )
            .help("fix the webhooks at their source, then remove the annotation");
    }
}
