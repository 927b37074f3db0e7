//! What Knative's webhook requires of the traffic list.

use std::collections::BTreeMap;

use crate::json::Shape::{self, List, Object};
use crate::knative::route::{Kind, Route, TRAFFIC_AT};
use crate::knative::rules;
use crate::knative::target::Target;
use crate::kube::names::{DNS_1035_LABEL_HELP, is_dns_1035_label, is_qualified_name};
use crate::{Findings, Path};

const SHAPE: Shape = Object(&[("spec", Object(&[("traffic", List(&Target::SHAPE))]))]);

pub(super) fn check(route: &Route, findings: &mut Findings) {
    let is_readable = SHAPE.check(route.object, &Path::ROOT, findings);
    // A Service with no traffic sends it all to its latest Revision.
    if route.kind == Kind::Service && route.traffic.is_empty() {
        return;
    }
    let mut total = 0;
    let mut first_uses = BTreeMap::new();
    for (index, entry) in route.traffic.items().enumerate() {
        if is_readable || Target::SHAPE.fits(entry) {
            let (target, at) = (Target::read(entry), TRAFFIC_AT.index(index));
            total += i128::from(target.percent);
            check_percent(&target, &at, findings);
            check_latest_revision(&target, &at, findings);
            check_destination(route.kind, &target, &at, findings);
            check_tag(target.tag, index, &mut first_uses, findings);
            check_no_url(&target, &at, findings);
        }
    }
    if is_readable && total != 100 {
        findings
            .invalid(
                &rules::TRAFFIC_TOTAL,
                &TRAFFIC_AT,
                format_args!("the percents add up to {total}, not 100, so requests cannot be split by them"),
            )
            .help(if route.traffic.is_empty() {
                "add a target with `percent: 100`"
            } else {
                "adjust `percent` on the targets"
            });
    }
}

fn check_percent(&Target { percent, .. }: &Target, at: &Path, findings: &mut Findings) {
    if !(0..=100).contains(&percent) {
        findings
            .invalid(
                &rules::PERCENT_RANGE,
                &at.field("percent"),
                format_args!("a target cannot get {percent} percent of the requests"),
            )
            .help("use 0 to 100");
    }
}

fn check_latest_revision(target: &Target, at: &Path, findings: &mut Findings) {
    let message = match (target.follows_latest, target.revision) {
        (false, "") => "it is false, but there is no `revisionName` to send the traffic to",
        (true, "") | (false, _) => return,
        (true, _) => "a target cannot both follow the latest Revision and stay on its `revisionName`",
    };
    findings
        .invalid(&rules::LATEST_REVISION, &at.field("latestRevision"), message)
        .help("remove `latestRevision`, or make `revisionName` agree with it");
}

fn check_destination(kind: Kind, target: &Target, at: &Path, findings: &mut Findings) {
    let paths @ [revision_at, configuration_at] = &[at.field("revisionName"), at.field("configurationName")];
    match (kind, target.revision, target.configuration) {
        (Kind::Service, "", "") => {}
        (Kind::Service, name, "") => check_target_name(name, revision_at, findings),
        (Kind::Service, _, _) => findings
            .forbidden(
                &rules::TARGET_NAME,
                configuration_at,
                "a Service routes only to the Configuration that it makes",
            )
            .help("use `latestRevision: true` instead"),
        (Kind::Route, "", "") => {
            for at in paths {
                findings
                    .required(&rules::TARGET_NAME, at, "the target's traffic has nowhere to go")
                    .help("set either `revisionName` or `configurationName`");
            }
        }
        (Kind::Route, name, "") => check_target_name(name, revision_at, findings),
        (Kind::Route, "", name) => check_target_name(name, configuration_at, findings),
        (Kind::Route, _, _) => {
            for at in paths {
                findings
                    .invalid(
                        &rules::TARGET_NAME,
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
            .invalid(&rules::TARGET_NAME, at, format_args!("no target can have the name `{name}`"))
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
            .invalid(&rules::TAG, &at, format_args!("`{tag}` cannot be part of the tag's host name"))
            .help(DNS_1035_LABEL_HELP);
    }
    let first = *first_uses.entry(tag).or_insert(index);
    if first != index {
        findings
            .duplicate(
                &rules::TAG,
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
                &rules::TARGET_URL,
                &at.field("url"),
                "Knative works out a target's URL itself, and would not serve this one",
            )
            .help("remove it; it belongs only in `status.traffic`");
    }
}
