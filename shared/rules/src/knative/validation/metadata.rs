//! What Knative's webhook requires of the metadata.

use crate::Findings;
use crate::Path;
use crate::go::parse_duration;
use crate::knative::annotations::{self, CREATOR, LAST_MODIFIER};
use crate::knative::route::{ANNOTATIONS_AT, Change, Kind, LABELS_AT, NAME_AT, Route};
use crate::knative::{SERVICE_LABEL, rules};
use crate::kube::names::{DNS_1035_LABEL_HELP, MAX_LABEL_BYTES, is_dns_1035_label};

const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;

pub(super) fn check(change: &Change, findings: &mut Findings) {
    let route = &change.new;
    check_name(route, findings);
    check_no_autoscaling(route, findings);
    check_rollout_duration(route, findings);
    if route.kind == Kind::Route {
        check_service_label(route, findings);
    }
    if let Some(old) = change.old.filter(|_| route.kind == Kind::Service || !route.has_owners()) {
        check_recorded_users(route, &old, findings);
    }
}

fn check_name(route: &Route, findings: &mut Findings) {
    let (name, prefix) = (route.name, route.meta.0.get("generateName").text());
    if !prefix.is_empty() && !can_start_name(prefix) {
        findings
            .invalid(
                &rules::NAME,
                &Path::new("metadata.generateName"),
                format_args!("`{prefix}` cannot start the name of the route's core Service"),
            )
            .help(DNS_1035_LABEL_HELP);
    }
    if name.is_empty() && prefix.is_empty() {
        findings.required(&rules::NAME, &NAME_AT, "there is no name").help("set `name` or `generateName`");
    } else if !name.is_empty() && !is_dns_1035_label(name) {
        findings
            .invalid(
                &rules::NAME,
                &NAME_AT,
                format_args!("`{name}` cannot be the name of the route's core Service"),
            )
            .help(DNS_1035_LABEL_HELP);
    }
}

fn can_start_name(prefix: &str) -> bool {
    prefix.strip_suffix('-').unwrap_or(prefix).len() <= MAX_LABEL_BYTES
        && is_dns_1035_label(prefix.trim_end_matches('-'))
}

fn check_no_autoscaling(route: &Route, findings: &mut Findings) {
    for (key, _) in
        route.meta.annotations().members().filter(|(key, _)| key.starts_with("autoscaling.knative.dev"))
    {
        findings
            .forbidden(
                &rules::AUTOSCALING_ANNOTATION,
                &ANNOTATIONS_AT.key(key),
                "the autoscaler reads only Revisions, so this would have no effect",
            )
            .help("move it to `spec.template.metadata.annotations` of the Service or Configuration");
    }
}

fn check_rollout_duration(route: &Route, findings: &mut Findings) {
    let Some((key, value)) = annotations::ROLLOUT_DURATION.on(route) else { return };
    let fault = match parse_duration(value) {
        None => "is not a duration",
        Some(..0) => "is negative",
        Some(nanoseconds) if nanoseconds % NANOSECONDS_PER_SECOND != 0 => "is not whole seconds",
        Some(_) => return,
    };
    findings
        .invalid(
            &rules::ROLLOUT_DURATION,
            &ANNOTATIONS_AT.key(key),
            format_args!("`{value}` {fault}, so Knative cannot pace a rollout by it"),
        )
        .help("write whole seconds with a unit, such as `90s` or `5m`");
}

fn check_service_label(route: &Route, findings: &mut Findings) {
    let Some(service) = route.meta.label(SERVICE_LABEL) else { return };
    if !route
        .meta
        .owners()
        .any(|owner| owner.get("kind").text() == "Service" && owner.get("name").text() == service)
    {
        findings
            .invalid(
                &rules::SERVICE_OWNER,
                &LABELS_AT.key(SERVICE_LABEL),
                format_args!("the Route would pass for part of Service `{service}`, which does not own it"),
            )
            .help("remove the label; Knative sets it on the Routes that it makes");
    }
}

fn check_recorded_users(route: &Route, old: &Route, findings: &mut Findings) {
    let has_changed =
        |key| route.meta.annotation(key).unwrap_or_default() != old.meta.annotation(key).unwrap_or_default();
    let mut refuse = |key, message| {
        findings
            .forbidden(&rules::RECORDED_USER, &ANNOTATIONS_AT.key(key), message)
            .help("keep the stored value");
    };
    if has_changed(CREATOR) {
        refuse(CREATOR, "the record of who created it would be lost");
    }
    // Whether a Service's spec changed depends on its template's defaults, which are not known here.
    if route.kind == Kind::Route && has_changed(LAST_MODIFIER) && route.has_spec_of(old) {
        refuse(LAST_MODIFIER, "the spec is unchanged, so the record of who last changed it would be wrong");
    }
}
