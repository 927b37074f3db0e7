//! The labels and annotations that pods have only while they are the canary, stable, preview or active ones.

use super::manifest::{BLUE_GREEN, PodMetadata, Spec};
use super::pods::Pods;
use crate::argo::model::CANARY;
use crate::argo::review::Context;
use crate::collect::InsertAll;
use crate::json::Part;
use crate::kube::labels;
use crate::rule::rules;
use crate::{Findings, Path, Severity};

rules! {
    /// The labels and annotations that a strategy adds to pods are legal, and leave the selector's labels alone.
    ///
    /// The controller writes `canaryMetadata` and its like into a ReplicaSet, and takes them out again when
    /// the pods' role ends. Kubernetes refuses either write if the ReplicaSet would stop selecting its own
    /// pods, and the release stalls. A label with the selector's own value fails only later, and is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    selector: {matchLabels: {app: web}}
    ///    strategy:
    ///      canary:
    /// -      canaryMetadata: {labels: {app: web-canary}}
    /// +      canaryMetadata: {labels: {role: canary}}
    /// ```
    POD_METADATA = "argo/pod-metadata";
}

pub(super) fn check(spec: &Spec, pods: &Pods, context: &mut Context) {
    let (selected, on_other_value) = match spec.selector.readable() {
        Some(Some(selector)) => {
            let pairs = selector.match_labels.iter().flatten();
            (pairs.map(|(key, value)| (key.as_str(), value.as_str())).insert_all(), Severity::Error)
        }
        _ => (pods.workload_selector.get("matchLabels").text_map(), context.on_mismatch),
    };
    let (blue_green, canary) = (spec.blue_green(), spec.canary());
    for (at, metadata) in [
        (BLUE_GREEN.field("activeMetadata"), blue_green.map(|strategy| &strategy.active_metadata)),
        (BLUE_GREEN.field("previewMetadata"), blue_green.map(|strategy| &strategy.preview_metadata)),
        (CANARY.field("stableMetadata"), canary.map(|strategy| &strategy.stable_metadata)),
        (CANARY.field("canaryMetadata"), canary.map(|strategy| &strategy.canary_metadata)),
    ] {
        let Some(metadata) = metadata.and_then(Part::readable) else { continue };
        check_syntax(metadata, &at, context.findings);
        for (key, value) in &metadata.labels {
            let Some(selected_value) = selected.get(key) else { continue };
            let (severity, change) = if value == selected_value {
                (Severity::Warning, "remove it when the pods' role ends")
            } else {
                (on_other_value, "give it another value")
            };
            context
                .findings
                .forbidden(
                    &POD_METADATA,
                    &at.field("labels").key(key),
                    format_args!(
                        "the selector needs this label, so Kubernetes would not let the controller {change}"
                    ),
                )
                .severity(severity)
                .help("use a key that is not in the selector");
        }
    }
}

pub(super) fn check_syntax(metadata: &PodMetadata, at: &Path, findings: &mut Findings) {
    labels::check_label_map(&POD_METADATA, &metadata.labels, &at.field("labels"), findings);
    labels::check_annotation_map(&POD_METADATA, &metadata.annotations, &at.field("annotations"), findings);
}
