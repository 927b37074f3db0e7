//! The embedded object, judged as the API server would judge its creation.

use super::contents::{self, Contents};
use super::{METADATA, RESOURCE_IDENTITY, RESOURCE_KIND};
use crate::json::Shape::{self, Bool, Object, Text};
use crate::kube::{ObjectMeta, names};
use crate::{Findings, Json, Path, go};

pub(super) const AT: Path = Path::new("spec.resource");
pub(super) const META: Path = Path::new("spec.resource.metadata");

const SECRET: Shape = Object(&[
    ("data", Shape::ANY_OBJECT),
    ("stringData", Shape::ANY_OBJECT),
    ("immutable", Bool),
    ("type", Text),
]);
const CONFIG_MAP: Shape =
    Object(&[("data", Shape::ANY_OBJECT), ("binaryData", Shape::ANY_OBJECT), ("immutable", Bool)]);

/// The kinds that Kruise distributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Secret,
    ConfigMap,
}

impl Kind {
    fn of(resource: Json) -> Option<Self> {
        match (resource.get("apiVersion").text(), resource.get("kind").text()) {
            ("v1" | "/v1", "Secret") => Some(Self::Secret),
            ("v1" | "/v1", "ConfigMap") => Some(Self::ConfigMap),
            _ => None,
        }
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Secret => "secrets",
            Self::ConfigMap => "configmaps",
        }
    }
}

/// An embedded Secret or ConfigMap, with its values decoded.
pub struct Resource<'a> {
    pub(super) kind: Kind,
    pub(super) json: Json<'a>,
    pub(super) meta: ObjectMeta<'a>,
    pub(super) contents: Contents<'a>,
}

impl<'a> Resource<'a> {
    /// Reports every fault. There is no resource only if it is not of a known kind.
    pub(super) fn check(json: Json<'a>, findings: &mut Findings) -> Option<Self> {
        let Some(kind) = Kind::of(json) else {
            report_kind(json, findings);
            return None;
        };
        if json.get("items").is_written() {
            findings
                .forbidden(
                    &RESOURCE_KIND,
                    &AT.field("items"),
                    "Kruise would read the resource as a list, and crash",
                )
                .help("remove the key");
        }
        let meta = ObjectMeta::of(json);
        ObjectMeta::SHAPE.check(meta.0, &META, findings);
        meta.check(&METADATA, &META, findings);
        check_core_metadata(meta, findings);
        let contents = match kind {
            Kind::Secret => {
                SECRET.check(json, &AT, findings);
                contents::of_secret(json, findings)
            }
            Kind::ConfigMap => {
                CONFIG_MAP.check(json, &AT, findings);
                contents::of_config_map(json, findings)
            }
        };
        Some(Self { kind, json, meta, contents })
    }
}

fn report_kind(json: Json, findings: &mut Findings) {
    const HELP: &str = "embed an object with `apiVersion: v1` and `kind: Secret` or `kind: ConfigMap`";
    match (json.get("apiVersion").text(), json.get("kind").text()) {
        _ if !json.is_object() => {
            findings.required(&RESOURCE_KIND, &AT, "there is no object to distribute").help(HELP)
        }
        (_, "") => findings.required(&RESOURCE_KIND, &AT, "the resource has no `kind`").help(HELP),
        (api_version, kind) => findings
            .invalid(
                &RESOURCE_KIND,
                &AT,
                format_args!("Kruise cannot distribute kind `{kind}` of API version `{api_version}`"),
            )
            .help(HELP),
    }
}

/// What the API server asks of a core object's metadata, beyond what it asks of any.
fn check_core_metadata(meta: ObjectMeta, findings: &mut Findings) {
    if let Some(namespace) = meta.namespace().filter(|namespace| !names::is_dns_label(namespace)) {
        findings
            .invalid(&METADATA, &META.field("namespace"), format_args!("`{namespace}` is not a DNS label"))
            .help("remove it: the targets decide where the copies go");
    }
    for (index, name) in meta.0.get("finalizers").items().map(Json::text).enumerate() {
        if !name.contains('/') && !["kubernetes", "orphan", "foregroundDeletion"].contains(&name) {
            findings
                .invalid(
                    &METADATA,
                    &META.field("finalizers").index(index),
                    format_args!("`{name}` is not a standard finalizer"),
                )
                .help("give it a domain, as in `example.com/cleanup`");
        }
    }
    for field in ["creationTimestamp", "deletionTimestamp"] {
        if meta.0.get(field).as_text().is_some_and(|text| go::parse_rfc3339(text).is_none()) {
            findings.invalid(&METADATA, &META.field(field), "is not an RFC 3339 time").help("remove it");
        }
    }
}

/// Kruise finds its copies by kind and name. A faulty old resource made none, so it may be repaired.
pub(super) fn check_identity(new: &Resource, old: Json, findings: &mut Findings) {
    let (name, old_name) = (new.meta.name(), ObjectMeta::of(old).name());
    let Some(old_kind) = Kind::of(old).filter(|_| names::is_subdomain(old_name)) else { return };
    if (old_kind, old_name) != (new.kind, name) {
        let kind = new.kind;
        findings
            .forbidden(
                &RESOURCE_IDENTITY,
                &AT,
                format_args!(
                    "changing {old_kind:?} `{old_name}` to {kind:?} `{name}` would strand the existing copies"
                ),
            )
            .help("create another ResourceDistribution, and delete this one");
    }
}
