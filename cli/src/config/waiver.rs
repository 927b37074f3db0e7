//! A waiver, as `.tidegate.yaml` and the `--waivers` file list it.

use std::path::Path;

use anyhow::Result;
use tidegate_catalog::rule_docs;

use super::field::Field;

pub(crate) struct Waiver {
    pub(crate) rule: String,
    pub(crate) kind: String,
    pub(crate) namespace: Option<String>,
    pub(crate) name: String,
    pub(crate) reason: String,
}

impl Waiver {
    /// Reads a file that is a list of them.
    pub(crate) fn all_in(file: &Path) -> Result<Vec<Self>> {
        let rule_ids: Vec<_> = rule_docs().into_keys().collect();
        Field::read_file(file, |list| list.each(|field| Self::read(field, &rule_ids)))
    }

    pub(super) fn read(waiver: Field, rule_ids: &[&str]) -> Result<Self> {
        let [rule, kind, namespace, name, reason] =
            waiver.fields(["rule", "kind", "namespace", "name", "reason"])?;
        let required = |field: Field, key: &str| {
            let text = field.optional_text()?.filter(|text| !text.trim().is_empty() || key == "name");
            text.map(str::to_owned).ok_or_else(|| field.fault(format_args!("the waiver needs a {key}")))
        };
        let id = required(rule, "rule")?;
        rule.expect_among(&id, rule_ids)?;
        Ok(Self {
            rule: id,
            kind: required(kind, "kind")?,
            namespace: namespace.optional_text()?.map(str::to_owned),
            name: required(name, "name")?,
            reason: required(reason, "reason")?,
        })
    }
}
