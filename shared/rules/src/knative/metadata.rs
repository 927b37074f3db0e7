//! The parts of `metadata` that Knative acts on, whatever the kind.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::kinds::KnownKind;
use crate::kube::{ObjectMeta, split_api_version};
use crate::{Json, Path};

pub(super) const NAME_AT: Path = Path::new("metadata.name");
pub(super) const LABELS_AT: Path = Path::new("metadata.labels");
pub(super) const ANNOTATIONS_AT: Path = Path::new("metadata.annotations");

/// Knative's controllers put these on what they make, with the name of the maker.
pub(super) const SERVICE_LABEL: &str = "serving.knative.dev/service";
pub(super) const ROUTE_LABEL: &str = "serving.knative.dev/route";
pub(super) const CONFIGURATION_LABEL: &str = "serving.knative.dev/configuration";

/// Labels, annotations, or the `data` of a ConfigMap.
pub(super) type TextMap<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Metadata<'a> {
    /// Empty when there is only a `generateName`.
    pub(super) name: &'a str,
    pub(super) generate_name: &'a str,
    /// Only its type is checked. Lookups use the request's namespace.
    namespace: &'a str,
    pub(super) labels: TextMap<'a>,
    pub(super) annotations: TextMap<'a>,
}

/// One of the `ownerReferences`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Owner<'a> {
    api_version: &'a str,
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    controller: bool,
}

impl<'a> Owner<'a> {
    /// The owners of an object. They are decoded one at a time, so a long list takes no memory.
    pub(super) fn all_of(object: Json<'a>) -> impl Iterator<Item = Self> {
        ObjectMeta::of(object).owners().map(Json::decode_leniently)
    }

    /// The owner that controls an object, if that owner is of this kind.
    pub(super) fn controller_of(object: Json<'a>, kind: &KnownKind) -> Option<Self> {
        let controller = Self::all_of(object).find(|owner| owner.controller);
        controller
            .filter(|owner| owner.kind == kind.name && split_api_version(owner.api_version).0 == kind.group())
    }
}
