//! A write of one of Knative's objects, as every Knative policy starts from it.

use serde::de::IgnoredAny;

use super::metadata::{Metadata, Owner};
use crate::deletion::Exempt;
use crate::kinds::{KNATIVE_SERVICE, KnownKind};
use crate::kube::ObjectMeta;
use crate::{Findings, Json, Path, Request};

/// An object of any kind. Each policy decodes the part of the spec that it needs.
pub(super) struct Object<'a> {
    pub(super) json: Json<'a>,
    /// A value of the wrong type reads as empty. [`Self::check_metadata_types`] reports it.
    pub(super) metadata: Metadata<'a>,
}

impl<'a> Object<'a> {
    pub(super) fn of(json: Json<'a>) -> Self {
        Self { json, metadata: ObjectMeta::of(json).0.decode_leniently() }
    }

    /// Reports each wrong type in the metadata, and returns whether there is none.
    pub(super) fn check_metadata_types(&self, findings: &mut Findings) -> bool {
        const OWNERS_AT: Path = Path::new("metadata.ownerReferences");
        let ObjectMeta(metadata) = ObjectMeta::of(self.json);
        let mut is_sound = metadata.decode::<Metadata>(&Path::new("metadata"), findings).is_some();
        let owners = metadata.get("ownerReferences");
        is_sound &= owners.decode::<Vec<IgnoredAny>>(&OWNERS_AT, findings).is_some();
        for (index, owner) in owners.items().enumerate() {
            is_sound &= owner.decode::<Owner>(&OWNERS_AT.index(index), findings).is_some();
        }
        is_sound
    }

    /// Owner references of the wrong type count too.
    pub(super) fn has_owners(&self) -> bool {
        !ObjectMeta::of(self.json).0.get("ownerReferences").is_empty()
    }
}

/// A CREATE or an UPDATE.
pub(crate) struct Change<'a> {
    pub(super) kind: KnownKind,
    pub(super) new: Object<'a>,
    pub(super) old: Option<Object<'a>>,
    pub(super) namespace: &'a str,
    /// Empty in an audit.
    pub(super) user: &'a str,
}

impl<'a> Change<'a> {
    /// The change, if it is to one of these kinds. An object that is being deleted is never held up.
    pub(crate) fn of(request: &Request<'a>, kinds: &[KnownKind], findings: &mut Findings) -> Option<Self> {
        let kind = *kinds.iter().find(|kind| request.is_about(kind))?;
        if Exempt::Writes.covers(request) {
            return None;
        }
        let write = request.write(findings)?;
        Some(Self {
            kind,
            new: Object::of(write.new),
            old: write.old.map(Object::of),
            namespace: request.namespace_or_default(),
            user: request.username(),
        })
    }

    /// The object's name, which is empty when there is only a `generateName`.
    pub(super) fn name(&self) -> &'a str {
        self.new.metadata.name
    }

    pub(super) fn is_to_service(&self) -> bool {
        self.kind == KNATIVE_SERVICE
    }

    /// Whether a Service made this object, and so was judged in its place.
    pub(super) fn is_made_by_service(&self) -> bool {
        !self.is_to_service() && Owner::controller_of(self.new.json, &KNATIVE_SERVICE).is_some()
    }
}
