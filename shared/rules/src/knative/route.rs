//! A Route, or a Service seen as the Route that it makes.

use super::GROUP;
use super::target::Target;
use crate::json::Shape::{self, Bool, List, Object, Text};
use crate::kube::{ObjectMeta, split_api_version};
use crate::{Findings, Json, Path, Request};

pub(super) const NAME_AT: Path = Path::new("metadata.name");
pub(super) const LABELS_AT: Path = Path::new("metadata.labels");
pub(super) const ANNOTATIONS_AT: Path = Path::new("metadata.annotations");
pub(super) const TRAFFIC_AT: Path = Path::new("spec.traffic");

const METADATA: Shape = Object(&[
    ("name", Text),
    ("generateName", Text),
    ("namespace", Text),
    ("labels", Shape::TEXT_MAP),
    ("annotations", Shape::TEXT_MAP),
    (
        "ownerReferences",
        List(&Object(&[("apiVersion", Text), ("kind", Text), ("name", Text), ("controller", Bool)])),
    ),
]);

/// The kinds that carry a traffic list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A Route.
    Route,
    /// A Knative Service.
    Service,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Route => "Route",
            Self::Service => "Service",
        }
    }

    /// Whether an owner reference points at an object of this kind.
    pub(super) fn is_kind_of(self, owner: Json) -> bool {
        owner.get("kind").text() == self.name()
            && split_api_version(owner.get("apiVersion").text()).0 == GROUP
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Route<'a> {
    pub(super) kind: Kind,
    pub(super) object: Json<'a>,
    pub(super) meta: ObjectMeta<'a>,
    /// Empty when there is only a `generateName`.
    pub(super) name: &'a str,
    pub(super) traffic: Json<'a>,
}

impl<'a> Route<'a> {
    fn new(kind: Kind, object: Json<'a>) -> Self {
        let meta = ObjectMeta::of(object);
        Self { kind, object, meta, name: meta.name(), traffic: object.at("spec.traffic") }
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = Target<'a>> + use<'a> {
        self.traffic.items().map(Target::read)
    }

    /// A Route's spec is its traffic list, and leaving out a default does not change it.
    pub(super) fn has_spec_of(&self, other: &Self) -> bool {
        self.targets().eq(other.targets())
    }

    pub(super) fn has_owners(&self) -> bool {
        !self.meta.0.get("ownerReferences").is_empty()
    }

    /// Reports wrong types in the metadata. True if there is none.
    pub(super) fn check_metadata_types(&self, findings: &mut Findings) -> bool {
        METADATA.check(self.meta.0, &Path::new("metadata"), findings)
    }
}

/// A CREATE or UPDATE that the Knative policies judge.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub(super) new: Route<'a>,
    pub(super) old: Option<Route<'a>>,
    pub(super) namespace: &'a str,
    pub(super) user: &'a str,
}

impl<'a> Change<'a> {
    /// The change, if it is to one of these kinds. An object that is being deleted is never held up.
    pub fn of(request: &Request<'a>, kinds: &[Kind], findings: &mut Findings) -> Option<Self> {
        let kind = *kinds.iter().find(|kind| request.is_for(GROUP, kind.name()))?;
        if ObjectMeta::of(request.object).is_being_deleted() {
            return None;
        }
        let write = request.write(findings)?;
        Some(Self {
            new: Route::new(kind, write.new),
            old: write.old.map(|old| Route::new(kind, old)),
            namespace: request.namespace().unwrap_or("default"),
            user: request.username(),
        })
    }
}

/// The status of an object's `Ready` condition, or `""`.
pub(super) fn readiness(object: Json<'_>) -> &str {
    let mut conditions = object.at("status.conditions").items();
    conditions
        .find(|condition| condition.get("type").text() == "Ready")
        .unwrap_or_default()
        .get("status")
        .text()
}
