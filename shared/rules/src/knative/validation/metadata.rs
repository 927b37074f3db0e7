//! What Knative's webhook requires of the metadata.

use crate::go::parse_duration;
use crate::knative::annotations::{self, CREATOR, LAST_MODIFIER};
use crate::knative::change::{Change, Object};
use crate::knative::metadata::{ANNOTATIONS_AT, LABELS_AT, Metadata, NAME_AT, Owner, SERVICE_LABEL};
use crate::knative::target::have_same_traffic;
use crate::kube::names::{DNS_1035_LABEL_HELP, MAX_LABEL_BYTES, is_dns_1035_label};
use crate::rule::rules;
use crate::{Findings, Path, kinds};

rules! {
    /// The name and the `generateName` are DNS-1035 labels, and one of them is set.
    ///
    /// Knative makes a core Service with the route's name, so it refuses a name that a core Service cannot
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

    /// The rollout duration is a Go duration of whole seconds, and is not negative.
    ///
    /// Knative moves traffic to a new Revision gradually over this time, and refuses a value that it cannot
    /// use. The annotation needs a unit, although the key of the same name in `config-network` has none.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    annotations:
    /// -    serving.knative.dev/rollout-duration: "380"
    /// +    serving.knative.dev/rollout-duration: 380s
    /// ```
    ROLLOUT_DURATION = "knative/rollout-duration";

    /// A Route's `serving.knative.dev/service` label names a Service that owns it.
    ///
    /// Knative puts this label on the Routes that it makes for Services, and refuses it on any other. It is
    /// usually left over from copying such a Route.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    labels:
    ///      app: web
    /// -    serving.knative.dev/service: web
    /// ```
    SERVICE_OWNER = "knative/service-owner";

    /// The recorded creator never changes, and a Route's last modifier changes only with its spec.
    ///
    /// These two annotations say who made the object and who last changed it. Knative refuses an update
    /// that rewrites or drops them, as replacing the object with a file that lacks them would do.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    annotations:
    /// -    serving.knative.dev/creator: bob
    /// +    serving.knative.dev/creator: alice
    ///  --- # stored
    ///  metadata:
    ///    annotations:
    ///      serving.knative.dev/creator: alice
    /// ```
    RECORDED_USER = "knative/recorded-user";
}

const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;

pub(super) fn check(change: &Change, findings: &mut Findings) {
    let metadata = &change.new.metadata;
    check_name(metadata, findings);
    check_no_autoscaling(metadata, findings);
    check_rollout_duration(metadata, findings);
    if !change.is_to_service() {
        check_service_label(&change.new, findings);
    }
    // The owner of a Route writes these annotations itself.
    if let Some(old) = &change.old
        && (change.is_to_service() || !change.new.has_owners())
    {
        check_recorded_users(change, old, findings);
    }
}

fn check_name(metadata: &Metadata, findings: &mut Findings) {
    let (name, prefix) = (metadata.name, metadata.generate_name);
    if !prefix.is_empty() && !can_start_name(prefix) {
        findings
            .invalid(
                &NAME,
                &Path::new("metadata.generateName"),
                format_args!("`{prefix}` cannot start the name of the route's core Service"),
            )
            .help(DNS_1035_LABEL_HELP);
    }
    if name.is_empty() && prefix.is_empty() {
        findings.required(&NAME, &NAME_AT, "there is no name").help("set `name` or `generateName`");
    } else if !name.is_empty() && !is_dns_1035_label(name) {
        findings
            .invalid(&NAME, &NAME_AT, format_args!("`{name}` cannot be the name of the route's core Service"))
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

fn check_rollout_duration(metadata: &Metadata, findings: &mut Findings) {
    let Some((key, value)) = annotations::ROLLOUT_DURATION.on(metadata) else { return };
    let fault = match parse_duration(value) {
        None => "is not a duration",
        Some(..0) => "is negative",
        Some(nanoseconds) if nanoseconds % NANOSECONDS_PER_SECOND != 0 => "is not whole seconds",
        Some(_) => return,
    };
    findings
        .invalid(
            &ROLLOUT_DURATION,
            &ANNOTATIONS_AT.key(key),
            format_args!("`{value}` {fault}, so Knative cannot pace a rollout by it"),
        )
        .help("write whole seconds with a unit, such as `90s` or `5m`");
}

fn check_service_label(route: &Object, findings: &mut Findings) {
    let Some(&service) = route.metadata.labels.get(SERVICE_LABEL) else { return };
    let mut owners = Owner::all_of(route.json);
    if !owners.any(|owner| owner.kind == kinds::KNATIVE_SERVICE.name && owner.name == service) {
        findings
            .invalid(
                &SERVICE_OWNER,
                &LABELS_AT.key(SERVICE_LABEL),
                format_args!("the Route would pass for part of Service `{service}`, which does not own it"),
            )
            .help("remove the label; Knative sets it on the Routes that it makes");
    }
}

fn check_recorded_users(change: &Change, old: &Object, findings: &mut Findings) {
    let has_changed = |key: &str| {
        let [new, old] = [&change.new, old].map(|object| object.metadata.annotations.get(key).unwrap_or(&""));
        new != old
    };
    let mut refuse = |key, message| {
        findings.forbidden(&RECORDED_USER, &ANNOTATIONS_AT.key(key), message).help("keep the stored value");
    };
    if has_changed(CREATOR) {
        refuse(CREATOR, "the record of who created it would be lost");
    }
    // Whether a Service's spec changed depends on its template's defaults, which are not known here.
    if !change.is_to_service() && has_changed(LAST_MODIFIER) && have_same_traffic(&change.new, old) {
        refuse(LAST_MODIFIER, "the spec is unchanged, so the record of who last changed it would be wrong");
    }
}
