//! What the cluster writes on an object by itself, so that its absence from Git says nothing.

use std::borrow::Cow;

use anyhow::Result;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use tidegate_rules::kube::ObjectMeta;

use crate::objects::Object;

/// The annotations that a rule compares with their stored values, each with the API group that writes it.
const WRITTEN_BY_THE_CLUSTER: [(&str, &str); 2] = [
    ("serving.knative.dev", "serving.knative.dev/creator"),
    ("serving.knative.dev", "serving.knative.dev/lastModifier"),
];

/// The old object, with each such annotation that only the new one has. An author copies those from the cluster.
pub(super) fn with_what_the_cluster_wrote<'o>(old: &'o Object, new: &Object) -> Result<Cow<'o, RawValue>> {
    let mut keys = WRITTEN_BY_THE_CLUSTER.iter().filter(|(group, _)| *group == new.id.group).peekable();
    if keys.peek().is_none() {
        return Ok(Cow::Borrowed(&old.json));
    }
    let (before, after) = (old.parse()?, new.parse()?);
    let (before, after) = (ObjectMeta::of(before.root()), ObjectMeta::of(after.root()));
    let lacking = keys.filter(|(_, key)| before.annotation(key).is_none_or(str::is_empty));
    let restored: Value = lacking.filter_map(|(_, key)| Some((*key, after.annotation(key)?))).collect();
    if restored == json!({}) {
        return Ok(Cow::Borrowed(&old.json));
    }
    let mut stored = serde_json::from_str(old.json.get())?;
    json_patch::merge(&mut stored, &json!({"metadata": {"annotations": restored}}));
    Ok(Cow::Owned(to_raw_value(&stored)?))
}
