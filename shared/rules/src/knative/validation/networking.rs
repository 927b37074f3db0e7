//! The annotations that choose how a route is exposed.

use crate::knative::annotations::{self, Annotation, CERTIFICATE_CLASS, INGRESS_CLASS};
use crate::knative::change::Change;
use crate::knative::metadata::ANNOTATIONS_AT;
use crate::knative::network::HttpProtocol;
use crate::rule::rules;
use crate::{Findings, InvalidSettings, Settings};

rules! {
    /// An ingress or certificate class annotation is in its allow-list, if there is one.
    ///
    /// Knative takes any class, but a route whose class has no controller never becomes ready. The settings
    /// `allowedIngressClasses` and `allowedCertificateClasses` list the classes that the cluster serves. An
    /// update may keep the class that is stored.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    annotations:
    /// -    networking.knative.dev/ingress.class: kourier
    /// +    networking.knative.dev/ingress.class: kourier.ingress.networking.knative.dev
    ///  --- # settings
    ///  allowedIngressClasses: [kourier.ingress.networking.knative.dev]
    /// ```
    ALLOWED_CLASS = "knative/allowed-class";

    /// The HTTP protocol annotation is `enabled` or `redirected`.
    ///
    /// Knative admits any other value, and then never builds the route's ingress. An update may keep the
    /// value that is stored.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    annotations:
    /// -    networking.knative.dev/http-protocol: disabled
    /// +    networking.knative.dev/http-protocol: redirected
    /// ```
    HTTP_PROTOCOL = "knative/http-protocol";
}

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
    if let Some((key, value)) = newly_set(&annotations::HTTP_PROTOCOL, change)
        && HttpProtocol::of_annotation(value).is_none()
    {
        findings
            .invalid(
                &HTTP_PROTOCOL,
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
                &ALLOWED_CLASS,
                &ANNOTATIONS_AT.key(key),
                format_args!("class `{class}` is not allowed in this cluster, and may have no controller to serve the route"),
            )
            .help(format_args!("remove the annotation, or use one of `{}`", allowed.join("`, `")));
    }
}

fn newly_set<'a>(annotation: &Annotation, change: &Change<'a>) -> Option<(&'static str, &'a str)> {
    let stored = change.old.as_ref().and_then(|old| annotation.value_on(&old.metadata));
    annotation.on(&change.new.metadata).filter(|(_, value)| stored != Some(value))
}
