//! What Knative's webhook requires of the metadata of every Service, Route and Configuration.

use super::change::Change;
use super::metadata::{ANNOTATIONS_AT, LABELS_AT, Metadata, NAME_AT, Owner, SERVICE_LABEL};
use crate::kube::names::{DNS_1035_LABEL_HELP, MAX_LABEL_BYTES, is_dns_1035_label};
use crate::rule::rules;
use crate::{Findings, Path, kinds};

rules! {
    /// The name and the `generateName` are DNS-1035 labels, and one of them is set.
    ///
    /// Knative makes a core Service from each route's and Revision's name, so it refuses a name that one cannot
    /// have. Such a label has at most 63 lower-case letters, digits and dashes. It starts with a letter,
    /// and does not end in a dash.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    /// -  name: web.v2
    /// +  name: web-v2
    /// ```
    NAME = "knative/name";

    /// The object itself has no `autoscaling.knative.dev` annotation.
    ///
    /// The autoscaler reads these annotations only from Revisions, which get them from the template.
    /// Anywhere else they would have no effect, so Knative refuses them.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    /// -metadata:
    /// -  annotations: {autoscaling.knative.dev/min-scale: "1"}
    /// +spec:
    /// +  template:
    /// +    metadata:
    /// +      annotations: {autoscaling.knative.dev/min-scale: "1"}
    /// ```
    AUTOSCALING_ANNOTATION = "knative/autoscaling-annotation";

    /// The `serving.knative.dev/service` label of a Route or Configuration names a Service that owns it.
    ///
    /// Knative puts this label on the objects that it makes for Services, and refuses it on any other. It is
    /// usually left over from copying such an object.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    labels:
    ///      app: web
    /// -    serving.knative.dev/service: web
    /// ```
    SERVICE_OWNER = "knative/service-owner";
}

pub(super) fn check(change: &Change, findings: &mut Findings) {
    let is_configuration = change.kind == kinds::KNATIVE_CONFIGURATION;
    let made = if is_configuration { "a Revision's core Service" } else { "the route's core Service" };
    check_name(&change.new.metadata, made, findings);
    check_no_autoscaling(&change.new.metadata, findings);
    if !change.is_to_service() {
        check_service_label(change, findings);
    }
}

/// `made` says what Knative names after the object.
fn check_name(metadata: &Metadata, made: &str, findings: &mut Findings) {
    let (name, prefix) = (metadata.name, metadata.generate_name);
    if !prefix.is_empty() && !can_start_name(prefix) {
        findings
            .invalid(
                &NAME,
                &Path::new("metadata.generateName"),
                format_args!("`{prefix}` cannot start the name of {made}"),
            )
            .help(DNS_1035_LABEL_HELP);
    }
    if name.is_empty() && prefix.is_empty() {
        findings.required(&NAME, &NAME_AT, "there is no name").help("set `name` or `generateName`");
    } else if !name.is_empty() && !is_dns_1035_label(name) {
        findings
            .invalid(&NAME, &NAME_AT, format_args!("`{name}` cannot be the name of {made}"))
            .help(DNS_1035_LABEL_HELP);
    }
}

fn can_start_name(prefix: &str) -> bool {
    prefix.strip_suffix('-').unwrap_or(prefix).len() <= MAX_LABEL_BYTES
        && is_dns_1035_label(prefix.trim_end_matches('-'))
}

fn check_no_autoscaling(metadata: &Metadata, findings: &mut Findings) {
    for key in metadata.annotations.keys().filter(|key| key.starts_with("autoscaling.knative.dev")) {
        findings
            .forbidden(
                &AUTOSCALING_ANNOTATION,
                &ANNOTATIONS_AT.key(key),
                "the autoscaler reads only Revisions, so this would have no effect",
            )
            .help("move it to `spec.template.metadata.annotations` of the Service or Configuration");
    }
}

fn check_service_label(change: &Change, findings: &mut Findings) {
    let Some(&service) = change.new.metadata.labels.get(SERVICE_LABEL) else { return };
    let kind = change.kind.name;
    let mut owners = Owner::all_of(change.new.json);
    if !owners.any(|owner| owner.kind == kinds::KNATIVE_SERVICE.name && owner.name == service) {
        findings
            .invalid(
                &SERVICE_OWNER,
                &LABELS_AT.key(SERVICE_LABEL),
                format_args!("the {kind} would pass for part of Service `{service}`, which does not own it"),
            )
            .help(format_args!("remove the label; Knative sets it on the {kind}s that it makes"));
    }
}
