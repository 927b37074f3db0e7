//! What the mutating policies did to one object.

use anyhow::Result;
use serde_json::Value;

use crate::objects::Object;
use crate::objects::placeholder::holds_placeholder;

/// An object, and what the policies made of it.
pub(super) struct Change<'r> {
    pub(super) object: &'r Object,
    pub(super) before: Value,
    pub(super) after: Value,
}

impl<'r> Change<'r> {
    pub(super) fn of(object: &'r Object, mutated: &str) -> Result<Self> {
        let before = serde_json::from_str(object.json.get())?;
        Ok(Self { object, after: keeping_style(&before, serde_json::from_str(mutated)?), before })
    }
}

/// Returns `after`, but with the author's order of keys and with each value that is filled in later.
fn keeping_style(before: &Value, after: Value) -> Value {
    match (before, after) {
        (Value::String(text), _) if holds_placeholder(text) => before.clone(),
        (Value::Object(written), Value::Object(mut members)) => {
            let kept = written.iter().filter_map(|(key, was)| {
                Some((key.clone(), keeping_style(was, members.get_mut(key)?.take())))
            });
            let mut ordered: serde_json::Map<_, _> = kept.collect();
            ordered.extend(members.into_iter().filter(|(key, _)| !written.contains_key(key)));
            ordered.into()
        }
        (Value::Array(written), Value::Array(items)) if written.len() == items.len() => {
            written.iter().zip(items).map(|(was, item)| keeping_style(was, item)).collect()
        }
        (_, after) => after,
    }
}
