//! Builds a `BTreeMap` or a `BTreeSet` without the code that `collect` brings.

/// `collect` sorts first, and each use links its own copy of the sort, of about 7 KiB. The modules with
/// the Pod rules do not fit their size limit with those.
pub trait InsertAll: Iterator + Sized {
    /// As `collect`, but it inserts one item at a time.
    fn insert_all<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> InsertAll for I {}
