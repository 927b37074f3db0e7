//! What a `Chart.yaml` says. Judging the file itself is left to Helm.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::common::paths::normalized;
use crate::common::text::first_document;

pub(super) const CHART_FILE: &str = "Chart.yaml";
/// The folder in which a chart keeps its dependencies.
pub(super) const DEPENDENCIES: &str = "charts";

#[derive(Default, Deserialize, PartialEq, Eq)]
#[serde(default)]
pub(super) struct Dependency {
    pub(super) name: String,
    /// It is a number if it was written as `1.0`.
    version: Value,
    pub(super) repository: String,
}

pub(super) fn is_library(folder: &Path) -> bool {
    first_document(&folder.join(CHART_FILE)).get("type").is_some_and(|kind| kind == "library")
}

/// A chart's dependencies, in the versions of its lock file if it has one.
pub(super) fn dependencies(folder: &Path) -> Vec<Dependency> {
    let listed_in = |file| Vec::deserialize(first_document(&folder.join(file)).get("dependencies")?).ok();
    ["Chart.lock", "requirements.lock", CHART_FILE, "requirements.yaml"]
        .into_iter()
        .find_map(listed_in)
        .unwrap_or_default()
}

impl Dependency {
    /// Its own folder, if it is a `file://` dependency.
    pub(super) fn local_folder(&self, chart: &Path) -> Option<PathBuf> {
        Some(normalized(&chart.join(self.repository.strip_prefix("file://")?)))
    }

    /// The folder or the archives that hold it in a chart.
    pub(super) fn copies_in(&self, chart: &Path) -> Vec<PathBuf> {
        let is_archive = |rest: &str| {
            let version = rest.strip_prefix('-').and_then(|rest| rest.strip_suffix(".tgz"));
            version.is_some_and(|text| text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()))
        };
        let is_copy = |name: &str| {
            name.strip_prefix(&self.name).is_some_and(|rest| rest.is_empty() || is_archive(rest))
        };
        let entries = chart.join(DEPENDENCIES).read_dir().into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_name().to_str().is_some_and(is_copy))
            .map(|entry| entry.path())
            .collect()
    }
}
