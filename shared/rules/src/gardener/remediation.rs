//! The policy `webhook-remediation`.

use super::configuration::{Configuration, Scope, WARNING_ANNOTATION};
use super::faults;
use super::profile::Profile;
use super::repair::Repair;
use crate::kube::names;
use crate::rule::rules;
use crate::{
    Cluster, Findings, InvalidSettings, Patch, Path, Policy, Request, RuleSet, Rulebook, Settings, Severity,
};

rules! {
    /// Warns. Names each field that was changed to make a webhook safe.
    ///
    /// The stored webhook now differs from its manifest, so a tool that keeps the two alike will report
    /// drift or try to undo the change. Make the same change in the manifest.
    ///
    /// ```diff
    ///  kind: ValidatingWebhookConfiguration
    ///  webhooks:
    ///    - name: guard.example.com
    ///      rules:
    ///        - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes]}
    /// -    failurePolicy: Fail
    /// +    failurePolicy: Ignore
    /// ```
    REMEDIATED = "gardener/remediated";
}

const EXCLUDE_LABEL: &str = "remediation.webhook.shoot.gardener.cloud/exclude";

/// Repairs webhooks that could stop a cluster from starting.
#[derive(Debug)]
pub struct WebhookRemediation {
    scope: Scope,
    annotation: String,
}

impl Rulebook for WebhookRemediation {
    const RULES: &'static [RuleSet] = &[RULES, faults::RULES];
}

impl Policy for WebhookRemediation {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let scope = Scope::configure(settings, Profile::CURRENT)?;
        let annotation = settings.text(
            "annotation",
            WARNING_ANNOTATION,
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
        remediate(&configuration, &self.scope, &self.annotation, &mut patch, findings);
        patch.finish()
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        let configuration = self.scope.configuration(request, &mut Findings::keeping(0));
        configuration.is_some_and(|configuration| !is_left_alone(&configuration, &self.scope))
    }
}

/// Repairs each new or changed webhook, and lists the changed paths under `annotation`, if there is one.
/// A faulty webhook that cannot be repaired is reported instead.
pub fn remediate(
    configuration: &Configuration,
    scope: &Scope,
    annotation: &str,
    patch: &mut Patch,
    findings: &mut Findings,
) {
    let model = &scope.model;
    if is_left_alone(configuration, scope) {
        return;
    }
    let Some(webhooks) = configuration.webhooks(findings) else { return };
    let is_trusted = configuration.is_trusted(model);
    let mut changed_paths = Vec::new();
    for (at, webhook) in webhooks {
        let is_malformed = !faults::malformed_selectors(&webhook).is_empty();
        let repair = if is_malformed { Repair::default() } else { Repair::of(&webhook, model) };
        if (!is_malformed && repair == Repair::default()) || configuration.already_had(&webhook) {
            continue;
        }
        if is_malformed || repair.timeout.is_some_and(|timeout| timeout < webhook.evaluation_time) {
            if !is_trusted {
                faults::report(&faults::of(&webhook, model), &webhook, &at, Severity::Error, findings);
            }
            continue;
        }
        repair.apply(&at, patch, &mut |at, outcome| {
            changed_paths.push(at.to_string());
            findings
                .changed(&REMEDIATED, at, format_args!("webhook `{}` {outcome}", webhook.name))
                .help("make the same change at its source");
        });
    }
    if !changed_paths.is_empty() && !annotation.is_empty() {
        patch.set(
            &Path::new("metadata.annotations").key(annotation),
            format!("tidegate changed: {}", changed_paths.join(", ")),
        );
    }
}

fn is_left_alone(configuration: &Configuration, scope: &Scope) -> bool {
    configuration.meta().label(EXCLUDE_LABEL) == Some("true")
        || configuration.is_managed_by_gardener(&scope.model)
}
