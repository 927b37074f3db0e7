//! The API server's checks of label and annotation maps.

use super::names;
use crate::{Findings, Json, Path, Rule};

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

/// Keys are qualified names, and values are label values.
pub fn check_labels(rule: &'static Rule, labels: Json, at: &Path, findings: &mut Findings) {
    for (key, value) in labels.members() {
        if !names::is_qualified_name(key) {
            findings
                .invalid(rule, &at.key(key), "the key is not a label key")
                .help(names::QUALIFIED_NAME_HELP);
        }
        if !names::is_label_value(value.text()) {
            findings
                .invalid(rule, &at.key(key), "the value is not a label value")
                .help(names::LABEL_VALUE_HELP);
        }
    }
}

/// Keys are well formed, and the whole is within 256 KiB. Values are never shown: they may hold secrets.
pub fn check_annotations(rule: &'static Rule, annotations: Json, at: &Path, findings: &mut Findings) {
    let mut bytes = 0;
    for (key, value) in annotations.members() {
        bytes += key.len() + value.text().len();
        if !names::is_annotation_key(key) {
            findings
                .invalid(rule, &at.key(key), "the key is not an annotation key")
                .help(names::QUALIFIED_NAME_HELP);
        }
    }
    if bytes > MAX_ANNOTATION_BYTES {
        findings
            .invalid(
                rule,
                at,
                format_args!("keys and values take {bytes} bytes, over the limit of {MAX_ANNOTATION_BYTES}"),
            )
            .help("shorten or remove some annotations");
    }
}
