//! The annotations that choose how a route is exposed.

use crate::knative::annotations::{Annotation, CERTIFICATE_CLASS, HTTP_PROTOCOL, INGRESS_CLASS};
use crate::knative::network::HttpProtocol;
use crate::knative::route::{ANNOTATIONS_AT, Change};
use crate::knative::rules;
use crate::{Findings, InvalidSettings, Settings};

/// An empty list allows any class.
pub(super) struct AllowedClasses {
    ingress: Vec<String>,
    certificate: Vec<String>,
}

impl AllowedClasses {
    pub(super) fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let mut classes = |name, about| {
            let classes = settings.list(name, &[], about)?;
            if classes.contains(&"") {
                return Err(InvalidSettings::new(name, "a class must not be empty"));
            }
            Ok(classes.into_iter().map(str::to_owned).collect())
        };
        Ok(Self {
            ingress: classes(
                "allowedIngressClasses",
                "The ingress classes that an annotation may name. Empty allows any.",
            )?,
            certificate: classes(
                "allowedCertificateClasses",
                "The certificate classes that an annotation may name. Empty allows any.",
            )?,
        })
    }
}

pub(super) fn check(allowed: &AllowedClasses, change: &Change, findings: &mut Findings) {
    check_class(&INGRESS_CLASS, &allowed.ingress, change, findings);
    check_class(&CERTIFICATE_CLASS, &allowed.certificate, change, findings);
    if let Some((key, value)) = newly_set(&HTTP_PROTOCOL, change)
        && HttpProtocol::of_annotation(value).is_none()
    {
        findings
            .invalid(
                &rules::HTTP_PROTOCOL,
                &ANNOTATIONS_AT.key(key),
                format_args!("with `{value}`, Knative would never build the route's ingress"),
            )
            .help("use `enabled` or `redirected`");
    }
}

fn check_class(annotation: &Annotation, allowed: &[String], change: &Change, findings: &mut Findings) {
    if !allowed.is_empty()
        && let Some((key, class)) = newly_set(annotation, change)
        && !allowed.iter().any(|allowed| allowed == class)
    {
        findings
            .forbidden(
                &rules::ALLOWED_CLASS,
                &ANNOTATIONS_AT.key(key),
                format_args!("class `{class}` is not allowed in this cluster, and may have no controller to serve the route"),
            )
            .help(format_args!("remove the annotation, or use one of `{}`", allowed.join("`, `")));
    }
}

fn newly_set<'a>(annotation: &Annotation, change: &Change<'a>) -> Option<(&'static str, &'a str)> {
    let stored = change.old.and_then(|old| annotation.value_on(&old));
    annotation.on(&change.new).filter(|(_, value)| stored != Some(value))
}
