//! `questions-ui.yml`: the form that Rancher shows for a policy's settings.

use anyhow::Result;
use serde_json::{Map, Value, json};
use tidegate_catalog::Entry;
use tidegate_rules::settings::{Declaration, Form};

use super::yaml::yaml;

pub(crate) fn form(policy: &Entry) -> Result<String> {
    let questions: Vec<_> = policy.settings.iter().filter_map(question).collect();
    yaml(&json!({"questions": questions}))
}

/// A map is left to the YAML editor: the form would send `{}` where unset means something else.
fn question(setting: &Declaration) -> Option<Map<String, Value>> {
    let (kind, default, options) = match &setting.form {
        Form::Flag(default) => ("boolean", json!(default), None),
        Form::Text(default) => ("string", json!(default), None),
        Form::Choice(options) => ("enum", json!(options.first()), Some(options)),
        Form::List(default) => ("array[", json!(default), None),
        Form::Map => return None,
    };
    let fields = [
        ("variable", json!(setting.name)),
        ("label", json!(setting.name)),
        ("description", json!(setting.about)),
        ("group", json!("Settings")),
        ("type", json!(kind)),
        ("options", json!(options)),
        ("default", default),
    ];
    Some(
        fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.to_owned(), value))
            .collect(),
    )
}
