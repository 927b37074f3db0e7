//! `--changed-only`: tells the faults that a change brings from those that the base has too.

use std::collections::HashMap;

use anyhow::Result;
use tidegate_rules::{Document, Severity};

use super::repeats::PolicyFinding;
use crate::objects::Object;

/// What makes two findings the same fault. The positions in lists are left out, since adding an item
/// moves the others.
#[derive(PartialEq, Eq, Hash)]
struct Fault {
    rule: &'static str,
    is_error: bool,
    path: String,
    message: String,
    /// The field's value, unless it is a map or a list. Another wrong value is another fault.
    value: Option<String>,
}

/// How often one old object has each fault.
pub(super) struct OldFaults(HashMap<Fault, usize>);

impl OldFaults {
    pub(super) fn of(old: &Object, findings: &[PolicyFinding]) -> Result<Self> {
        let (document, mut counts) = (old.parse()?, HashMap::new());
        for found in findings {
            *counts.entry(Fault::of(found, old, &document)?).or_default() += 1;
        }
        Ok(Self(counts))
    }

    /// Marks the findings that the old object has too. Each old one accounts for one new one.
    pub(super) fn mark(&self, object: &Object, findings: &mut [PolicyFinding]) -> Result<()> {
        let (document, mut seen) = (object.parse()?, HashMap::new());
        for found in findings {
            let fault = Fault::of(found, object, &document)?;
            // An update may only warn of what was an error, but a warning that became an error is new.
            let old = self
                .0
                .get_key_value(&fault)
                .or_else(|| self.0.get_key_value(&Fault { is_error: true, ..fault }));
            if let Some((fault, old_count)) = old {
                let count: &mut usize = seen.entry(fault).or_default();
                *count += 1;
                found.is_in_base = *count <= *old_count;
            }
        }
        Ok(())
    }
}

impl Fault {
    fn of(
        PolicyFinding { finding, detail, .. }: &PolicyFinding,
        object: &Object,
        document: &Document,
    ) -> Result<Self> {
        let field = object.outline.locate(document.root(), finding.steps());
        let is_scalar = field.value.items().next().is_none() && field.value.members().next().is_none();
        Ok(Self {
            rule: finding.rule.id,
            is_error: finding.severity == Severity::Error,
            path: without_positions(&finding.path),
            message: without_positions(detail.as_ref().unwrap_or(&finding.message)),
            value: (field.is_exact && is_scalar).then(|| serde_json::to_string(&field.value)).transpose()?,
        })
    }
}

/// Turns `steps[2]` into `steps[]`.
fn without_positions(text: &str) -> String {
    text.split_inclusive('[')
        .map(|part| {
            Some(part.trim_start_matches(|c: char| c.is_ascii_digit()))
                .filter(|rest| rest.starts_with(']'))
                .unwrap_or(part)
        })
        .collect()
}
