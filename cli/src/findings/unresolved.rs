//! A policy judges `${VAR}` or SOPS ciphertext as it stands, but the cluster will get another value.

use tidegate_rules::finding::Problem;
use tidegate_rules::rule::NOT_CHECKED;
use tidegate_rules::{Finding, Json, Severity};

use crate::objects::NearestField;
use crate::objects::placeholder::{holds_placeholder, holds_placeholder_within};

/// Whether a placeholder may have caused the finding. `old_value` is the same field in the old object.
pub(super) fn rests_on_placeholder(finding: &Finding, field: &NearestField, old_value: Option<Json>) -> bool {
    // Only a rule that forbids a change compares the two versions, and can be misled by the old one.
    let compares_with_one =
        finding.problem == Problem::Forbidden && old_value.is_some_and(|old| holds_placeholder(old.text()));
    compares_with_one || is_filled_in_later(field) || holds_placeholder(&finding.message)
}

/// If the field is absent, placeholders in the other fields of its parent do not explain that.
fn is_filled_in_later(field: &NearestField) -> bool {
    holds_placeholder(field.value.text())
        || (field.is_exact
            && (field.key.is_some_and(holds_placeholder) || holds_placeholder_within(field.value)))
}

/// Makes the finding say that its field was not checked.
pub(super) fn turn_into_note(finding: &mut Finding) {
    finding.rule = &NOT_CHECKED;
    finding.severity = Severity::Note;
    finding.problem = Problem::NotChecked;
    "the field depends on an unresolved `${VAR}` or on SOPS ciphertext".clone_into(&mut finding.message);
    "pass `--var NAME=VALUE`, or check the decrypted output".clone_into(&mut finding.help);
}
