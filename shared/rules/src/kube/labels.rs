//! The API server's checks of label and annotation maps.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use super::names;
use crate::{Findings, Json, Path, Rule};

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

/// Keys are qualified names, and values are label values.
pub fn check_labels(rule: &'static Rule, labels: Json, at: &Path, findings: &mut Findings) {
    check_label_map(rule, &labels.text_map(), at, findings);
}

/// As [`check_labels`], for a decoded map of `&str` or of `String`.
pub(crate) fn check_label_map<T: Borrow<str>>(
    rule: &'static Rule,
    labels: &BTreeMap<T, T>,
    at: &Path,
    findings: &mut Findings,
) {
    for (key, value) in labels {
        let (key, value) = (key.borrow(), value.borrow());
        if !names::is_qualified_name(key) {
            findings
                .invalid(rule, &at.key(key), "the key is not a label key")
                .help(names::QUALIFIED_NAME_HELP);
        }
        if !names::is_label_value(value) {
            findings
                .invalid(rule, &at.key(key), "the value is not a label value")
                .help(names::LABEL_VALUE_HELP);
        }
    }
}

/// Keys are well formed, and the whole is within 256 KiB. Values are never shown: they may hold secrets.
pub fn check_annotations(rule: &'static Rule, annotations: Json, at: &Path, findings: &mut Findings) {
    check_annotation_map(rule, &annotations.text_map(), at, findings);
}

/// As [`check_annotations`], for a decoded map.
pub(crate) fn check_annotation_map(
    rule: &'static Rule,
    annotations: &BTreeMap<&str, &str>,
    at: &Path,
    findings: &mut Findings,
) {
    for key in annotations.keys().filter(|key| !names::is_annotation_key(key)) {
        findings
            .invalid(rule, &at.key(key), "the key is not an annotation key")
            .help(names::QUALIFIED_NAME_HELP);
    }
    let bytes: usize = annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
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
