//! Keeps the work of one request linear.
//!
//! Each use is compared with all of its templates, so many uses of large templates would multiply.

/// It allows some 60,000 names and values in all. A large Rollout compares a few thousand.
const BYTES: usize = 2 * 1024 * 1024;

/// What handling an entry costs beside its text, in bytes.
const ENTRY_BYTES: usize = 32;

/// What it costs to miss a template. That leaves room for 8,192, far more than a request may look up.
pub(super) const MISS_BYTES: usize = 256;

/// The cost of comparing these texts once.
pub(super) fn cost_of<'t>(texts: impl IntoIterator<Item = &'t str>) -> usize {
    texts.into_iter().map(|text| ENTRY_BYTES + text.len()).sum()
}

/// How many bytes the rules may still compare.
pub(super) struct Budget(Option<usize>);

impl Budget {
    pub(super) fn new() -> Self {
        Self(Some(BYTES))
    }

    /// Returns `None` if the budget does not cover this, and from then on.
    pub(super) fn spend(&mut self, bytes: usize) -> Option<()> {
        self.0 = self.0?.checked_sub(bytes);
        self.0.map(drop)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.is_none()
    }
}
