//! The three pairs of an API version and a release that reads it.

use crate::cluster_api::Release;

/// How an object is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// v1beta2, by v1.14.
    Current,
    /// v1beta1, by v1.14, which converts it first.
    Converted,
    /// v1beta1, by v1.2.
    Legacy,
}

impl Dialect {
    /// Returns `None` for an API version that no rule knows.
    pub(crate) fn of(api_version: &str, release: Release) -> Option<Self> {
        match (api_version, release) {
            ("v1beta2", _) => Some(Self::Current),
            ("v1beta1", Release::V1_14) => Some(Self::Converted),
            ("v1beta1", Release::V1_2) => Some(Self::Legacy),
            _ => None,
        }
    }

    pub(crate) fn release(self) -> Release {
        if self == Self::Legacy { Release::V1_2 } else { Release::V1_14 }
    }

    pub(crate) fn is_in(self, set: Dialects) -> bool {
        set.bits & Dialects::only(self).bits != 0
    }
}

/// A set of dialects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialects {
    /// One bit for each [`Dialect`].
    bits: u8,
}

impl Dialects {
    const fn only(dialect: Dialect) -> Self {
        Self { bits: 1 << dialect as u8 }
    }

    pub(super) const fn union(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits }
    }
}

pub(super) const NONE: Dialects = Dialects { bits: 0 };
/// The API version v1beta2, which only release v1.14 reads.
pub(super) const V1BETA2: Dialects = Dialects::only(Dialect::Current);
/// The API version v1beta1, as release v1.14 reads it.
pub(super) const CONVERTED: Dialects = Dialects::only(Dialect::Converted);
/// Release v1.2, which reads only v1beta1.
pub(super) const V1_2: Dialects = Dialects::only(Dialect::Legacy);
/// The API version v1beta1, in either release.
pub(super) const V1BETA1: Dialects = CONVERTED.union(V1_2);
/// Release v1.14, in either API version.
pub(super) const V1_14: Dialects = V1BETA2.union(CONVERTED);
pub(super) const ALL: Dialects = V1_14.union(V1_2);
