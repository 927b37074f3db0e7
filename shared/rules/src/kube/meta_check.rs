//! The API server's checks of any object's `metadata`.

use super::{ObjectMeta, labels, names};
use crate::json::Shape::{self, Bool, Int64, List, Object, Text};
use crate::{Findings, Json, Path, Rule};

/// The API server cuts a `generateName` here, and adds five characters.
const GENERATED_PREFIX_BYTES: usize = 58;

impl<'a> ObjectMeta<'a> {
    /// The JSON types of `metadata`.
    pub const SHAPE: Shape = Object(&[
        ("name", Text),
        ("namespace", Text),
        ("labels", Shape::TEXT_MAP),
        ("annotations", Shape::TEXT_MAP),
        ("generateName", Text),
        ("generation", Int64),
        ("uid", Text),
        ("resourceVersion", Text),
        ("selfLink", Text),
        ("creationTimestamp", Text),
        ("deletionTimestamp", Text),
        ("deletionGracePeriodSeconds", Int64),
        ("finalizers", Shape::TEXTS),
        ("ownerReferences", List(&OWNER)),
    ]);

    /// Checks everything but the namespace, for a kind whose names are DNS subdomains.
    pub fn check(self, rule: &'static Rule, at: &Path, findings: &mut Findings) {
        self.check_name(rule, at, findings);
        if self.0.get("generation").int().is_some_and(i64::is_negative) {
            findings.invalid(rule, &at.field("generation"), "is negative").help("remove it");
        }
        labels::check_labels(rule, self.labels(), &at.field("labels"), findings);
        labels::check_annotations(rule, self.annotations(), &at.field("annotations"), findings);
        check_finalizers(rule, self.0.get("finalizers"), &at.field("finalizers"), findings);
        self.check_owners(rule, &at.field("ownerReferences"), findings);
    }

    fn check_name(self, rule: &'static Rule, at: &Path, findings: &mut Findings) {
        let prefix = self.0.get("generateName").text();
        let is_subdomain_with = |kept: usize, suffix: &str| {
            let bytes = prefix.bytes().take(kept).chain(suffix.bytes()).collect();
            String::from_utf8(bytes).is_ok_and(|name| names::is_subdomain(&name))
        };
        let prefix_is_valid = match prefix.as_bytes() {
            [] => true,
            // Kubernetes masks a trailing dash, and with it the byte before.
            [kept @ .., _, b'-'] => is_subdomain_with(kept.len(), "a"),
            _ => names::is_subdomain(prefix),
        };
        if !prefix_is_valid {
            findings
                .invalid(rule, &at.field("generateName"), format_args!("`{prefix}` cannot start a name"))
                .help(names::SUBDOMAIN_HELP);
        }
        let at = at.field("name");
        match self.name() {
            "" if prefix.is_empty() => findings.required(rule, &at, "there is no name").help("set `name`"),
            "" if !is_subdomain_with(GENERATED_PREFIX_BYTES, "xxxxx") => findings
                .invalid(rule, &at, format_args!("a name generated from `{prefix}` is not a DNS subdomain"))
                .help(names::SUBDOMAIN_HELP),
            name if !name.is_empty() && !names::is_subdomain(name) => {
                findings
                    .invalid(rule, &at, format_args!("`{name}` is not a DNS subdomain"))
                    .help(names::SUBDOMAIN_HELP);
            }
            _ => {}
        }
    }

    fn check_owners(self, rule: &'static Rule, at: &Path, findings: &mut Findings) {
        for (index, owner) in self.owners().enumerate() {
            let api_version = owner.get("apiVersion").text();
            let (group, version) = super::split_api_version(api_version);
            if version.is_empty() || version.contains('/') {
                findings
                    .invalid(
                        rule,
                        &at.field("apiVersion"),
                        format_args!("entry {index} has no well-formed API version"),
                    )
                    .help("write `<group>/<version>`, or `v1`");
            }
            for field in ["kind", "name", "uid"].into_iter().filter(|field| owner.get(field).is_empty()) {
                findings
                    .required(rule, &at.field(field), format_args!("entry {index} has no `{field}`"))
                    .help("copy it from the owner");
            }
            if (group, version, owner.get("kind").text()) == ("", "v1", "Event") {
                findings
                    .forbidden(rule, at, format_args!("entry {index} is an Event, which cannot own objects"))
                    .help("remove it");
            }
        }
        // The API server drops exact repeats before it validates.
        let fields = |owner: Json<'a>| {
            ["apiVersion", "kind", "name", "uid", "blockOwnerDeletion"].map(|field| owner.get(field))
        };
        let mut controllers = self.owners().filter(|owner| owner.get("controller").is_true()).map(fields);
        if controllers.next().is_some_and(|first| controllers.any(|other| other != first)) {
            findings.invalid(rule, at, "more than one entry has `controller: true`").help("keep it on one");
        }
    }
}

const OWNER: Shape = Object(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("name", Text),
    ("uid", Text),
    ("controller", Bool),
    ("blockOwnerDeletion", Bool),
]);

fn check_finalizers(rule: &'static Rule, finalizers: Json, at: &Path, findings: &mut Findings) {
    let finalizers = finalizers.items().map(Json::text);
    for name in finalizers.clone().filter(|name| !names::is_qualified_name(name)) {
        findings
            .invalid(rule, at, format_args!("`{name}` is not a qualified name"))
            .help(names::QUALIFIED_NAME_HELP);
    }
    if ["orphan", "foregroundDeletion"].iter().all(|wanted| finalizers.clone().any(|name| name == *wanted)) {
        findings
            .invalid(rule, at, "`orphan` and `foregroundDeletion` contradict each other")
            .help("keep one of them");
    }
}
