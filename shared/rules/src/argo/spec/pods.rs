//! The pods that a Rollout runs, whether it describes them itself or refers to a workload that does.

use super::manifest::TextMap;
use crate::Json;
use crate::collect::InsertAll;

/// The label by which the controller tells the pods of one revision from those of another.
pub(super) const HASH_LABEL: &str = "rollouts-pod-template-hash";

#[derive(Default)]
pub(super) struct Pods<'a> {
    /// `None` if the workload is unknown or the labels have a wrong type; a finding already says so.
    pub(super) labels: Option<PodLabels<'a>>,
    /// The Rollout's own Pod template. It is absent beside a `workloadRef`.
    pub(super) own_template: Json<'a>,
    /// The selector of the Deployment or ReplicaSet that is referred to, if it was found.
    pub(super) workload_selector: Json<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct PodLabels<'a>(Json<'a>);

/// Returns `None` if they have a wrong type, which the rules on Pod templates report.
pub(super) fn labels_of(template: Json<'_>) -> Option<PodLabels<'_>> {
    let metadata = template.get("metadata");
    let labels = metadata.get("labels");
    let is_sound = [template, metadata, labels].iter().all(|part| part.is_absent() || part.is_object())
        && labels.members().all(|(_, value)| value.is_absent() || value.as_text().is_some());
    is_sound.then_some(PodLabels(labels))
}

impl<'a> PodLabels<'a> {
    /// Those that a selector asks about. Indexing all of them would double the time of a huge request.
    pub(super) fn among<'k>(self, keys: impl Iterator<Item = &'k str>) -> TextMap<'a> {
        let wanted: TextMap = keys.map(|key| (key, "")).insert_all();
        self.0
            .members()
            .filter(|(key, _)| wanted.contains_key(key))
            .map(|(key, value)| (key, value.text()))
            .insert_all()
    }
}
