//! What Knative's webhook requires of the traffic list.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::knative::change::Change;
use crate::knative::target::{TRAFFIC_AT, Target, traffic_entries};
use crate::kube::names::{DNS_1035_LABEL_HELP, is_dns_1035_label, is_qualified_name};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The percents add up to 100.
    ///
    /// Knative splits requests by them, and refuses any other total. A target with no `percent` gets 0. A
    /// Service may leave out the whole list, and then sends everything to its latest Revision.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    ///      - {revisionName: web-00001, percent: 90}
    /// -    - {revisionName: web-00002, percent: 20}
    /// +    - {revisionName: web-00002, percent: 10}
    /// ```
    TRAFFIC_TOTAL = "knative/traffic-total";

    /// Each percent is from 0 to 100.
    ///
    /// A percent is the target's share of the requests, not a weight. Knative refuses any other number,
    /// even if the total is 100.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {revisionName: web-00001, percent: 110}
    /// -    - {revisionName: web-00002, percent: -10}
    /// +    - {revisionName: web-00001, percent: 100}
    /// +    - {revisionName: web-00002, percent: 0}
    /// ```
    PERCENT_RANGE = "knative/percent-range";

    /// `latestRevision` is true exactly when there is no `revisionName`.
    ///
    /// A target either follows the latest ready Revision or stays on a named one, and Knative refuses a
    /// target that says both or neither. If the field is left out, it gets the right value.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {revisionName: web-00001, latestRevision: true, percent: 100}
    /// +    - {revisionName: web-00001, percent: 100}
    /// ```
    LATEST_REVISION = "knative/latest-revision";

    /// A Route's target names one Revision or one Configuration, and a Service's at most a Revision.
    ///
    /// Otherwise Knative cannot tell where the target's traffic goes, and refuses it. A Service always uses
    /// the Configuration that it makes, so its targets cannot name one.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {configurationName: web, revisionName: web-00001, percent: 100}
    /// +    - {revisionName: web-00001, percent: 100}
    /// ```
    TARGET_NAME = "knative/target-name";

    /// Each tag is a DNS-1035 label, and is used once.
    ///
    /// A tag becomes part of a host name that leads to this target alone. So Knative refuses a tag that is
    /// repeated, that does not start with a letter, or that has anything but lower-case letters, digits and
    /// dashes.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {revisionName: web-00001, percent: 100, tag: v1.2}
    /// +    - {revisionName: web-00001, percent: 100, tag: v1-2}
    /// ```
    TAG = "knative/tag";

    /// A target has no `url`.
    ///
    /// Knative works out the URL of each tag itself, and refuses one in the spec. It is usually left over
    /// from copying an entry of `status.traffic`.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {configurationName: web, percent: 100, tag: beta, url: "https://beta-web.shop.example.com"}
    /// +    - {configurationName: web, percent: 100, tag: beta}
    /// ```
    TARGET_URL = "knative/target-url";
}

/// The targets are decoded one at a time. A request of 2 MiB can hold a million, and a list of them
/// all would not fit in a module's memory.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    traffic: Vec<IgnoredAny>,
}

pub(super) fn check(change: &Change, findings: &mut Findings) {
    let Some(Spec { traffic }) = change.new.json.get("spec").decode(&Path::new("spec"), findings) else {
        return;
    };
    // A Service with no traffic sends it all to its latest Revision.
    if change.is_to_service() && traffic.is_empty() {
        return;
    }
    let mut first_uses = BTreeMap::new();
    // It is unknown once a target cannot be read.
    let mut total = Some(0);
    for (index, entry) in traffic_entries(&change.new).enumerate() {
        let at = TRAFFIC_AT.index(index);
        let Some(target) = &entry.decode::<Target>(&at, findings) else {
            total = None;
            continue;
        };
        total = total.map(|total| total + i128::from(target.share()));
        check_percent(target.share(), &at, findings);
        check_latest_revision(target, &at, findings);
        if change.is_to_service() {
            check_service_destination(target, &at, findings);
        } else {
            check_route_destination(target, &at, findings);
        }
        check_tag(target.tag, index, &mut first_uses, findings);
        check_no_url(target, &at, findings);
    }
    if let Some(total) = total.filter(|total| *total != 100) {
        findings
            .invalid(
                &TRAFFIC_TOTAL,
                &TRAFFIC_AT,
                format_args!("the percents add up to {total}, not 100, so requests cannot be split by them"),
            )
            .help(if traffic.is_empty() {
                "add a target with `percent: 100`"
            } else {
                "adjust `percent` on the targets"
            });
    }
}

fn check_percent(percent: i64, at: &Path, findings: &mut Findings) {
    if !(0..=100).contains(&percent) {
        findings
            .invalid(
                &PERCENT_RANGE,
                &at.field("percent"),
                format_args!("a target cannot get {percent} percent of the requests"),
            )
            .help("use 0 to 100");
    }
}

fn check_latest_revision(target: &Target, at: &Path, findings: &mut Findings) {
    let message = match (target.follows_latest(), target.revision_name) {
        (false, "") => "it is false, but there is no `revisionName` to send the traffic to",
        (true, "") | (false, _) => return,
        (true, _) => "a target cannot both follow the latest Revision and stay on its `revisionName`",
    };
    findings
        .invalid(&LATEST_REVISION, &at.field("latestRevision"), message)
        .help("remove `latestRevision`, or make `revisionName` agree with it");
}

fn check_service_destination(target: &Target, at: &Path, findings: &mut Findings) {
    if !target.configuration_name.is_empty() {
        findings
            .forbidden(
                &TARGET_NAME,
                &at.field("configurationName"),
                "a Service routes only to the Configuration that it makes",
            )
            .help("use `latestRevision: true` instead");
    } else if !target.revision_name.is_empty() {
        check_target_name(target.revision_name, &at.field("revisionName"), findings);
    }
}

fn check_route_destination(target: &Target, at: &Path, findings: &mut Findings) {
    let paths @ [revision_at, configuration_at] = &[at.field("revisionName"), at.field("configurationName")];
    match (target.revision_name, target.configuration_name) {
        ("", "") => {
            for at in paths {
                findings
                    .required(&TARGET_NAME, at, "the target's traffic has nowhere to go")
                    .help("set either `revisionName` or `configurationName`");
            }
        }
        (name, "") => check_target_name(name, revision_at, findings),
        ("", name) => check_target_name(name, configuration_at, findings),
        (_, _) => {
            for at in paths {
                findings
                    .invalid(
                        &TARGET_NAME,
                        at,
                        "the target's traffic cannot go to both a Revision and a Configuration",
                    )
                    .help("keep either `revisionName` or `configurationName`");
            }
        }
    }
}

fn check_target_name(name: &str, at: &Path, findings: &mut Findings) {
    if !is_qualified_name(name) {
        findings
            .invalid(&TARGET_NAME, at, format_args!("no target can have the name `{name}`"))
            .help("copy the name of the Revision or Configuration");
    }
}

fn check_tag<'a>(
    tag: &'a str,
    index: usize,
    first_uses: &mut BTreeMap<&'a str, usize>,
    findings: &mut Findings,
) {
    if tag.is_empty() {
        return;
    }
    let entry = TRAFFIC_AT.index(index);
    let at = entry.field("tag");
    if !is_dns_1035_label(tag) {
        findings
            .invalid(&TAG, &at, format_args!("`{tag}` cannot be part of the tag's host name"))
            .help(DNS_1035_LABEL_HELP);
    }
    let first = *first_uses.entry(tag).or_insert(index);
    if first != index {
        findings
            .duplicate(
                &TAG,
                &at,
                format_args!(
                    "`{tag}` is also at {TRAFFIC_AT}[{first}].tag, so one host would have two targets"
                ),
            )
            .help("give each target its own tag");
    }
}

fn check_no_url(target: &Target, at: &Path, findings: &mut Findings) {
    if !target.url.is_empty() {
        findings
            .forbidden(
                &TARGET_URL,
                &at.field("url"),
                "Knative works out a target's URL itself, and would not serve this one",
            )
            .help("remove it; it belongs only in `status.traffic`");
    }
}
