//! Writes the text of a generated YAML file.

use anyhow::Result;
use serde_json::Value;
use tidegate_catalog::GENERATED_HEADER;

/// A generated YAML file of one document.
pub(crate) fn yaml(value: &Value) -> Result<String> {
    Ok(format!("{GENERATED_HEADER}{}", tidegate_yaml::to_string(value)?))
}
