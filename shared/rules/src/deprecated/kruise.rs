//! What `kruise` offered before it had one type for its policy.

use super::released_rules;
use crate::kruise::{Distribution, ResourceDistribution};

released_rules! {
    RULES of ResourceDistribution:
    FEATURE_GATE = "kruise/feature-gate",
    METADATA = "kruise/metadata",
    RESOURCE_KIND = "kruise/resource-kind",
    RESOURCE_IDENTITY = "kruise/resource-identity",
    DATA_KEY = "kruise/data-key",
    DATA_VALUE = "kruise/data-value",
    DATA_SIZE = "kruise/data-size",
    SECRET_TYPE = "kruise/secret-type",
    TARGET_NAME = "kruise/target-name",
    TARGET_SELECTOR = "kruise/target-selector",
    AUTHOR_PERMISSION = "kruise/author-permission",
    UNCOPYABLE = "kruise/uncopyable",
    FROZEN_COPIES = "kruise/frozen-copies",
}

/// The API group of a ResourceDistribution.
#[deprecated = "find the kind in `kinds::ALL`"]
pub const GROUP: &str = "apps.kruise.io";

impl Distribution<'_> {
    /// Whether this update only lets a deletion finish, which must never be blocked.
    #[deprecated = "`ResourceDistribution` lets such an update through"]
    pub fn finishes_deleting(&self, old: &Self) -> bool {
        old.meta.deletion_timestamp.is_some_and(|time| !time.is_empty()) && self.has_same_spec(old)
    }
}
