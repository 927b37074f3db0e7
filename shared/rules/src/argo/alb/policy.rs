//! The policy `alb-annotations`.

use super::backends::Review;
use super::usage::Usage;
use super::{action, backends, conditions, faults, records};
use crate::argo::DEFAULT_ALB_PREFIX;
use crate::argo::ingress::{Ingress, has_right_types, is_ingress};
use crate::deletion::Exempt;
use crate::kube::names;
use crate::{
    Cluster, Findings, InvalidSettings, Patch, Policy, Request, RuleSet, Rulebook, Settings, Severity,
};

/// Rejects an Ingress whose ALB actions or conditions would stall its load balancer.
#[derive(Clone, Debug)]
pub struct AlbAnnotations {
    pub(crate) classes: Vec<String>,
    pub(crate) prefix: String,
    /// `None` ignores a missing action.
    pub(crate) on_missing_action: Option<Severity>,
    pub(crate) strict_legacy_record: bool,
}

impl Rulebook for AlbAnnotations {
    const RULES: &'static [RuleSet] =
        &[backends::RULES, action::RULES, conditions::RULES, faults::RULES, records::RULES];
}

impl Policy for AlbAnnotations {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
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
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        _: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        self.judge(request, findings);
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        use crate::argo::record::{LEGACY_RECORD, RECORD};

        let ingress = Ingress::new(request.object, request.kind.version);
        let has_record = [RECORD, LEGACY_RECORD].iter().any(|key| ingress.meta.annotation(key).is_some());
        is_ingress(request) && (self.serves(&ingress) || has_record)
    }
}

impl AlbAnnotations {
    pub(crate) fn judge(&self, request: &Request, findings: &mut Findings) {
        if is_ingress(request)
            && !Exempt::Updates.covers(request)
            && let Some(write) = request.write(findings)
            && has_right_types(write.new, findings)
        {
            let read = |object| Ingress::new(object, request.kind.version);
            self.check(&read(write.new), write.old.map(read).as_ref(), findings);
        }
    }

    fn check(&self, new: &Ingress, old: Option<&Ingress>, findings: &mut Findings) {
        if self.serves(new) {
            let served_before = old.filter(|old| self.serves(old));
            let review = Review {
                prefix: &self.prefix,
                on_missing_action: self.on_missing_action,
                new: Usage::of(new, &self.prefix),
                old: served_before.map(|old| Usage::of(old, &self.prefix)).unwrap_or_default(),
            };
            review.check(new, findings);
        }
        records::check(new.meta, old.map(|old| old.meta), self.strict_legacy_record, findings);
    }

    /// Whether the AWS Load Balancer Controller would take the Ingress as its own.
    fn serves(&self, ingress: &Ingress) -> bool {
        let annotations = ingress.meta.annotations();
        let class = annotations.get("kubernetes.io/ingress.class").non_empty();
        match class.or(ingress.spec.ingress_class_name.as_deref()).filter(|class| !class.is_empty()) {
            Some(class) => self.classes.iter().any(|served| served == class),
            None => annotations
                .members()
                .any(|(key, _)| key.strip_prefix(&self.prefix).is_some_and(|name| name.starts_with('/'))),
        }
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
