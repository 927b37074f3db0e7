//! What rules have derived from one looked-up object, kept for the other objects that look it up.
//!
//! A module judges one request and keeps nothing. The command line judges a whole repository, where a
//! thousand Rollouts may share one Ingress of a thousand paths.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// One value of each type. A [`crate::Cluster`] that keeps its answers keeps one of these beside each.
#[derive(Debug, Default)]
pub struct Memo(Mutex<BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Memo {
    /// The value of this type, which is made the first time. It must depend on the object alone.
    pub(crate) fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = values.get(&TypeId::of::<T>()).and_then(|value| value.clone().downcast().ok()) {
            return value;
        }
        let value = Arc::new(make());
        values.insert(TypeId::of::<T>(), value.clone());
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_is_made_once() {
        let memo = Memo::default();
        assert_eq!([*memo.get_or_make(|| 1), *memo.get_or_make(|| 2)], [1, 1]);
        assert_eq!(*memo.get_or_make(|| "other"), "other");
    }
}
