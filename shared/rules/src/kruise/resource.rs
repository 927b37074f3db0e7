//! The embedded object, judged as the API server would judge its creation.

use serde::Deserialize;

use super::contents::{self, Contents};
use super::metadata;
use super::paths::{RESOURCE, RESOURCE_METADATA};
use crate::json::AnyObject;
use crate::kube::{Metadata, ObjectMeta, names};
use crate::rule::rules;
use crate::{Findings, Json, Path, kinds};

rules! {
    /// `spec.resource` is one `v1` Secret or ConfigMap.
    ///
    /// Kruise distributes no other kind, and needs both `apiVersion` and `kind` to tell which it is.
    /// It takes an object that has the key `items` for a list, and crashes on it.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      apiVersion: v1
    /// -    kind: Configmap
    /// +    kind: ConfigMap
    /// ```
    RESOURCE_KIND = "kruise/resource-kind";

    /// An update keeps the resource's kind and name, unless they were at fault.
    ///
    /// Kruise finds its copies by kind and name. After a change to either, the existing copies would
    /// stay in every namespace and never be updated. To rename a resource, create another distribution.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    /// -    metadata: {name: proxy-settings}
    /// +    metadata: {name: proxy}
    ///  --- # stored
    ///  spec:
    ///    resource:
    ///      metadata: {name: proxy}
    /// ```
    RESOURCE_IDENTITY = "kruise/resource-identity";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TypeMeta<'a> {
    api_version: &'a str,
    kind: &'a str,
}

/// Its maps only have to be objects here. `contents` decodes their values.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Secret<'a> {
    data: AnyObject,
    string_data: AnyObject,
    pub(super) immutable: bool,
    r#type: &'a str,
}

impl<'a> Secret<'a> {
    pub(super) fn type_or_default(&self) -> &'a str {
        if self.r#type.is_empty() { "Opaque" } else { self.r#type }
    }
}

/// Its maps only have to be objects here. `contents` decodes their values.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ConfigMap {
    data: AnyObject,
    binary_data: AnyObject,
    immutable: bool,
}

/// The kinds that Kruise distributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Secret,
    ConfigMap,
}

impl Kind {
    fn of(resource: Json) -> Option<Self> {
        let TypeMeta { api_version, kind } = resource.decode_leniently();
        match (api_version, kind) {
            ("v1" | "/v1", "Secret") => Some(Self::Secret),
            ("v1" | "/v1", "ConfigMap") => Some(Self::ConfigMap),
            _ => None,
        }
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Secret => kinds::SECRET.plural,
            Self::ConfigMap => kinds::CONFIG_MAP.plural,
        }
    }
}

/// An embedded Secret or ConfigMap, with its values decoded.
pub struct Resource<'a> {
    pub(super) kind: Kind,
    pub(super) meta: Metadata<'a>,
    pub(super) is_immutable: bool,
    /// A ConfigMap has none.
    pub(super) secret_type: Option<&'a str>,
    pub(super) contents: Contents<'a>,
}

impl<'a> Resource<'a> {
    /// Reports every fault. Returns `None` only if it is neither a Secret nor a ConfigMap.
    pub(super) fn check(json: Json<'a>, findings: &mut Findings) -> Option<Self> {
        let Some(kind) = Kind::of(json) else {
            report_kind(json, findings);
            return None;
        };
        if json.get("items").is_written() {
            findings
                .forbidden(
                    &RESOURCE_KIND,
                    &RESOURCE.field("items"),
                    "Kruise would read the resource as a list, and crash",
                )
                .help("remove the key");
        }
        let meta = decode_what_can_be_read(ObjectMeta::of(json).0, &RESOURCE_METADATA, findings);
        metadata::check_resource(&meta, findings);
        Some(match kind {
            Kind::Secret => {
                let secret: Secret = decode_what_can_be_read(json, &RESOURCE, findings);
                let secret_type = secret.type_or_default();
                let contents = contents::of_secret(json, secret_type, &meta, findings);
                Self { kind, meta, is_immutable: secret.immutable, secret_type: Some(secret_type), contents }
            }
            Kind::ConfigMap => {
                let config_map: ConfigMap = decode_what_can_be_read(json, &RESOURCE, findings);
                let contents = contents::of_config_map(json, findings);
                Self { kind, meta, is_immutable: config_map.immutable, secret_type: None, contents }
            }
        })
    }
}

/// Reports each wrong type and reads it as empty, so that the other fields are still judged.
fn decode_what_can_be_read<'a, T: Deserialize<'a> + Default>(
    json: Json<'a>,
    at: &Path,
    findings: &mut Findings,
) -> T {
    json.decode(at, findings).unwrap_or_else(|| json.decode_leniently())
}

fn report_kind(json: Json, findings: &mut Findings) {
    const HELP: &str = "embed an object with `apiVersion: v1` and `kind: Secret` or `kind: ConfigMap`";
    let TypeMeta { api_version, kind } = json.decode_leniently();
    match kind {
        _ if !json.is_object() => {
            findings.required(&RESOURCE_KIND, &RESOURCE, "there is no object to distribute").help(HELP)
        }
        "" => findings.required(&RESOURCE_KIND, &RESOURCE, "the resource has no `kind`").help(HELP),
        _ => findings
            .invalid(
                &RESOURCE_KIND,
                &RESOURCE,
                format_args!("Kruise cannot distribute kind `{kind}` of API version `{api_version}`"),
            )
            .help(HELP),
    }
}

/// Kruise finds its copies by kind and name. A faulty old resource made none, so it may be repaired.
pub(super) fn check_identity(new: &Resource, old: Json, findings: &mut Findings) {
    let (name, old_name) = (new.meta.name, ObjectMeta::of(old).name());
    let Some(old_kind) = Kind::of(old).filter(|_| names::is_subdomain(old_name)) else { return };
    if (old_kind, old_name) != (new.kind, name) {
        let kind = new.kind;
        findings
            .forbidden(
                &RESOURCE_IDENTITY,
                &RESOURCE,
                format_args!(
                    "changing {old_kind:?} `{old_name}` to {kind:?} `{name}` would strand the existing copies"
                ),
            )
            .help("create another ResourceDistribution, and delete this one");
    }
}
