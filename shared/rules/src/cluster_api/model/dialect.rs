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
    /// `None` for an API version that no rule knows.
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
        set.0 & Dialects::only(self).0 != 0
    }
}

/// A set of dialects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialects(u8);

impl Dialects {
    const fn only(dialect: Dialect) -> Self {
        Self(1 << dialect as u8)
    }

    pub(super) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub(super) const NONE: Dialects = Dialects(0);
pub(super) const V1BETA2: Dialects = Dialects::only(Dialect::Current);
pub(super) const CONVERTED: Dialects = Dialects::only(Dialect::Converted);
pub(super) const V1_2: Dialects = Dialects::only(Dialect::Legacy);
pub(super) const V1BETA1: Dialects = CONVERTED.and(V1_2);
pub(super) const V1_14: Dialects = V1BETA2.and(CONVERTED);
pub(super) const ALL: Dialects = V1_14.and(V1_2);
