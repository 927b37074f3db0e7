//! Rejects an Ingress whose ALB actions or conditions would stall its load balancer.

use tidegate_rules::argo::DEFAULT_ALB_PREFIX;
use tidegate_rules::argo::alb::{self, Options};
use tidegate_rules::kube::names;
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings, Severity};

tidegate_guest::export!(AlbAnnotations, "alb-annotations", [alb::RULES]);

struct AlbAnnotations(Options);

impl Policy for AlbAnnotations {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self(Options {
            classes: classes(settings)?,
            prefix: prefix(settings)?,
            on_missing_action: settings.choice(
                "onMissingAction",
                &[("warn", Some(Severity::Warning)), ("deny", Some(Severity::Error)), ("ignore", None)],
                "What to do when a `use-annotation` backend has no action. That is normal in Git, because Argo Rollouts writes the action later.",
            )?,
            strict_legacy_record: settings.flag(
                "strictLegacyRecord",
                false,
                "Rejects a malformed `managed-alb-actions` record, which no supported controller reads.",
            )?,
        }))
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        _: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        alb::check(request, &self.0, findings);
        None
    }
}

fn classes(settings: &mut Settings) -> Result<Vec<String>, InvalidSettings> {
    const NAME: &str = "ingressClasses";
    let classes =
        settings.list(NAME, &["alb"], "The Ingress classes that the AWS Load Balancer Controller serves.")?;
    if classes.is_empty() {
        return Err(InvalidSettings::new(NAME, "expected at least one class"));
    }
    Ok(classes.into_iter().map(str::to_owned).collect())
}

fn prefix(settings: &mut Settings) -> Result<String, InvalidSettings> {
    const NAME: &str = "annotationPrefix";
    let prefix = settings.text(
        NAME,
        DEFAULT_ALB_PREFIX,
        "The prefix of that controller's annotations, without a `/`.",
    )?;
    if prefix != DEFAULT_ALB_PREFIX && !names::is_subdomain(prefix) {
        return Err(InvalidSettings::new(
            NAME,
            format_args!("expected a DNS subdomain; {}", names::SUBDOMAIN_HELP),
        ));
    }
    Ok(prefix.to_owned())
}
