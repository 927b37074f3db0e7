//! The parts that the JSON Schemas of the chart and of `.tidegate.yaml` share.

use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_rules::settings::{Declaration, Form};

/// An object that has no other keys.
pub(crate) fn closed<'k>(properties: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties.into_iter().collect::<Value>()})
}

pub(crate) fn of_type(name: &str) -> Value {
    json!({"type": name})
}

pub(crate) fn settings_of(policy: &Entry) -> Value {
    closed(policy.settings.iter().map(|setting| (setting.name, setting_schema(setting))))
}

fn setting_schema(setting: &Declaration) -> Value {
    let description = setting.about;
    match &setting.form {
        Form::Flag(_) => json!({"description": description, "type": "boolean"}),
        Form::Text(_) => json!({"description": description, "type": "string"}),
        Form::Choice(options) => json!({"description": description, "enum": options}),
        Form::List(_) => json!({"description": description, "type": "array", "items": of_type("string")}),
        Form::Map => json!({"description": description, "type": "object"}),
    }
}
