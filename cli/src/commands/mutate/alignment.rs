//! Which items of a changed list are those of the list before.

use std::ops::Range;

use serde_json::Value;

/// Policies add and remove items in one place, so the rest can be paired from both ends.
pub(super) struct Alignment<'v> {
    /// For each old item, what it has become. It is `None` if the item is gone.
    pub(super) successors: Vec<Option<&'v Value>>,
    /// The indexes of the new items. As many old items come before them as new ones do.
    pub(super) added: Range<usize>,
}

impl<'v> Alignment<'v> {
    pub(super) fn of(before: &[Value], after: &'v [Value]) -> Self {
        let is_same = |(one, other): &(&Value, &Value)| one == other;
        let paired = before.len().min(after.len());
        let same_start = before.iter().zip(after).take_while(is_same).count();
        let from_the_end = before.iter().rev().zip(after.iter().rev());
        let same_end = from_the_end.take(paired - same_start).take_while(is_same).count();
        let added = paired - same_end..after.len() - same_end;
        let gone = std::iter::repeat_n(None, before.len() - paired);
        let (start, end) = (after.iter().take(added.start), after.iter().skip(added.end));
        Self { successors: start.map(Some).chain(gone).chain(end.map(Some)).collect(), added }
    }
}
