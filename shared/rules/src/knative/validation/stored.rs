//! What a stored traffic list already refers to. An update is not held up for that.

use std::collections::BTreeSet;

use crate::knative::change::Change;
use crate::knative::target::{Target, targets_of};

/// The values that one field has in the stored targets.
pub(super) struct Stored<'a>(BTreeSet<&'a str>);

impl<'a> Stored<'a> {
    pub(super) fn of(change: &Change<'a>, field: fn(Target<'a>) -> &'a str) -> Self {
        Self(change.old.iter().flat_map(targets_of).map(field).collect())
    }

    /// Whether the value is set, and no stored target has it.
    pub(super) fn is_new(&self, value: &str) -> bool {
        !value.is_empty() && !self.0.contains(value)
    }
}
