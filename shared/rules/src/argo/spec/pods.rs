//! The pods that a Rollout runs, whether it describes them itself or refers to a workload that does.

use serde::Deserialize;

use super::manifest::TextMap;
use crate::{Findings, Json, Path};

/// The label by which the controller tells the pods of one revision from those of another.
pub(super) const HASH_LABEL: &str = "rollouts-pod-template-hash";

#[derive(Default)]
pub(super) struct Pods<'a> {
    /// `None` if the workload is unknown or the labels have a wrong type; a finding already says so.
    pub(super) labels: Option<TextMap<'a>>,
    /// The Rollout's own Pod template. It is absent beside a `workloadRef`.
    pub(super) own_template: Json<'a>,
    /// The selector of the Deployment or ReplicaSet that is referred to, if it was found.
    pub(super) workload_selector: Json<'a>,
}

/// Returns `None` if they have a wrong type, which the rules on Pod templates report.
pub(super) fn labels_of(template: Json<'_>) -> Option<TextMap<'_>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Template<'a> {
        #[serde(borrow)]
        metadata: Metadata<'a>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Metadata<'a> {
        #[serde(borrow)]
        labels: TextMap<'a>,
    }

    Some(template.decode::<Template>(&Path::ROOT, &mut Findings::keeping(0))?.metadata.labels)
}
