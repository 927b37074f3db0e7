//! The labels and annotations that a template gives its Pods.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::json::Part;
use crate::kube::labels::{check_annotation_map, check_label_map};
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// The template's labels and annotations are ones that a Pod can have.
    ///
    /// Keys are qualified names. A label's value is at most 63 letters, digits, `-`, `_` and `.`, so a
    /// version with `+` or a branch with `/` does not fit. The API server refuses the Pods otherwise.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      metadata:
    ///        labels:
    /// -        version: 1.4.2+build7
    /// +        version: 1.4.2_build7
    /// ```
    METADATA = "pod/metadata";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TemplateMetadata<'a> {
    #[serde(borrow)]
    pub(crate) labels: Part<BTreeMap<&'a str, &'a str>>,
    pub(crate) annotations: Part<BTreeMap<&'a str, &'a str>>,
}

impl<'a> TemplateMetadata<'a> {
    /// Returns `None` if the metadata is not an object; a finding already says so.
    pub(crate) fn read_and_check(json: Json<'a>, at: &Path, findings: &mut Findings) -> Option<Self> {
        let metadata: Self = json.decode(at, findings)?;
        if let Some(labels) = metadata.labels.readable() {
            check_label_map(&METADATA, labels, &at.field("labels"), findings);
        }
        if let Some(annotations) = metadata.annotations.readable() {
            check_annotation_map(&METADATA, annotations, &at.field("annotations"), findings);
        }
        Some(metadata)
    }
}
