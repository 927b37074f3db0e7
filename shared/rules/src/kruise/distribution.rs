//! The ResourceDistribution as a whole.

use super::resource::{self, Resource};
use super::targets::{self, Targets};
use super::{FEATURE_GATE, METADATA};
use crate::json::Shape::{self, Object};
use crate::kube::ObjectMeta;
use crate::rule::WRONG_TYPE;
use crate::{Findings, Json, Path};

const SHAPE: Shape =
    Object(&[("metadata", ObjectMeta::SHAPE), ("spec", Object(&[("targets", targets::SHAPE)]))]);

/// A ResourceDistribution in which everything outside the resource has its JSON type.
#[derive(Debug)]
pub struct Distribution<'a> {
    meta: ObjectMeta<'a>,
    pub(super) resource: Json<'a>,
    pub(super) targets: Targets<'a>,
}

impl<'a> Distribution<'a> {
    /// Reads the new object. A wrong type has code 400, as it has upstream.
    pub fn read(object: Json<'a>, findings: &mut Findings) -> Option<Self> {
        SHAPE.check_as(&WRONG_TYPE, 400, object, &Path::ROOT, findings).then(|| Self {
            meta: ObjectMeta::of(object),
            resource: object.at("spec.resource"),
            targets: Targets::read(object.at("spec.targets")),
        })
    }

    /// Reads the stored object. One that cannot be read counts as none.
    pub fn read_stored(object: Json<'a>) -> Option<Self> {
        Self::read(object, &mut Findings::keeping(0))
    }

    /// Whether this update only lets a deletion finish, which must never be blocked.
    pub fn finishes_deleting(&self, old: &Self) -> bool {
        old.meta.is_being_deleted() && self.has_same_resource(old) && self.targets == old.targets
    }

    /// A key that holds `null` is an empty value, so it differs from no key.
    pub(super) fn has_same_resource(&self, old: &Self) -> bool {
        self.resource.equals_ignoring(old.resource, |value| !value.is_written())
    }

    /// Reports that Kruise takes no distributions at all.
    pub fn refuse_for_gate(findings: &mut Findings) {
        findings
            .forbidden(
                &FEATURE_GATE,
                &Path::new("spec"),
                "Kruise's feature gate `ResourceDistributionGate` is off",
            )
            .code(403)
            .help("switch it on in Kruise, then set this policy's `featureGateEnabled`");
    }

    /// Applies every rule that needs no lookup, and returns the resource if there is no fault.
    pub fn check(&self, old: Option<&Self>, findings: &mut Findings) -> Option<Resource<'a>> {
        self.meta.check(&METADATA, &Path::new("metadata"), findings);
        let resource = Resource::check(self.resource, findings);
        if let (Some(resource), Some(old)) = (&resource, old) {
            resource::check_identity(resource, old.resource, findings);
        }
        self.targets.check(findings);
        resource.filter(|_| !findings.rejects())
    }
}
