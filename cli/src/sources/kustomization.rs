//! What a `kustomization.yaml` takes in. Judging the file itself is left to kustomize.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::paths::{canonical, folder_of};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The fields that hold paths, where `*` stands for each item of a list.
const INCLUDES: &[&str] =
    &["resources.*", "bases.*", "components.*", "generators.*", "transformers.*", "validators.*"];
const PATCHES: &[&str] = &[
    "patches.*",
    "patches.*.path",
    "patchesStrategicMerge.*",
    "patchesJson6902.*.path",
    "replacements.*.path",
];
const DATA: &[&str] = &[
    "crds.*",
    "configurations.*",
    "openapi.path",
    "configMapGenerator.*.files.*",
    "configMapGenerator.*.envs.*",
    "configMapGenerator.*.env",
    "secretGenerator.*.files.*",
    "secretGenerator.*.envs.*",
    "secretGenerator.*.env",
    "helmCharts.*.valuesFile",
    "helmCharts.*.additionalValuesFiles.*",
];
const PLUGINS: &[&str] = &["generators.*", "transformers.*", "validators.*"];
/// What the built-in plugins load. They run without any flag.
const PLUGIN_DATA: &[&str] =
    &["path", "paths.*", "files.*", "envs.*", "env", "replacements.*.path", "targetFilePath", "repo"];

pub(super) fn is_kustomization(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

pub(super) struct Kustomization {
    pub(super) file: PathBuf,
    content: Value,
}

/// What a kustomization and all that it includes would need in order to build.
#[derive(Default)]
pub(super) struct Needs {
    pub(super) network: bool,
    pub(super) helm: bool,
}

impl Kustomization {
    pub(super) fn in_folder(folder: &Path) -> Option<Self> {
        let file = FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
        let content = std::fs::read_to_string(&file)
            .ok()
            .and_then(|text| tidegate_yaml::from_stream(&text).ok()?.into_iter().next());
        Some(Self { file, content: content.unwrap_or_default() })
    }

    pub(super) fn is_component(&self) -> bool {
        self.content.get("kind").is_some_and(|kind| kind == "Component")
    }

    fn uses_helm(&self) -> bool {
        !self.texts(&["helmCharts.*.name", "helmChartInflationGenerator.*.chartName"]).is_empty()
    }

    /// The folder of the charts that it renders itself.
    pub(super) fn chart_home(&self) -> Option<PathBuf> {
        let home = self.texts(&["helmGlobals.chartHome"]).pop().unwrap_or("charts");
        self.uses_helm().then(|| self.resolve(home))
    }

    pub(super) fn included_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.paths(INCLUDES).filter(|path| path.is_dir())
    }

    pub(super) fn patches(&self) -> impl Iterator<Item = PathBuf> {
        self.paths(PATCHES)
    }

    pub(super) fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        [INCLUDES, PATCHES, DATA]
            .into_iter()
            .flat_map(|fields| self.paths(fields))
            .filter(|path| path.is_file())
    }

    /// Some kustomizations, and all that they include.
    pub(super) fn with_included(first: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let (mut all, mut seen, mut pending) = (Vec::new(), HashSet::new(), Vec::from_iter(first));
        while let Some(next) = pending.pop() {
            let unseen = next.included_folders().filter(|folder| seen.insert(folder.clone()));
            pending.extend(unseen.filter_map(|folder| Self::in_folder(&folder)));
            all.push(next);
        }
        all
    }

    /// kustomize has no switch for the network, so remote references are looked for beforehand.
    pub(super) fn needs(self) -> Needs {
        let all = Self::with_included([self]);
        Needs { network: all.iter().any(Self::uses_network), helm: all.iter().any(Self::uses_helm) }
    }

    fn uses_network(&self) -> bool {
        !self.texts(&["helmCharts.*.repo", "helmChartInflationGenerator.*.chartRepoUrl"]).is_empty()
            || [INCLUDES, PATCHES, DATA].into_iter().flat_map(|fields| self.texts(fields)).any(is_remote)
            || self.plugins().iter().any(|plugin| {
                strings(plugin, PLUGIN_DATA).any(|path| !path.contains('\n') && is_remote(path))
            })
    }

    /// The configuration of each plugin, whether it is inline, in a file, or in a folder's resources.
    fn plugins(&self) -> Vec<Value> {
        let folders = Self::with_included(self.paths(PLUGINS).filter_map(|folder| Self::in_folder(&folder)));
        let files = self.paths(PLUGINS).chain(folders.iter().flat_map(Self::named_files));
        let texts = files.filter_map(|file| std::fs::read_to_string(file).ok());
        let texts = texts.chain(strings(&self.content, PLUGINS).map(str::to_owned));
        texts.flat_map(|text| tidegate_yaml::from_stream(&text).unwrap_or_default()).collect()
    }

    fn paths(&self, fields: &[&str]) -> impl Iterator<Item = PathBuf> {
        // A generator's file may be written `key=path`.
        self.texts(fields)
            .into_iter()
            .map(|text| self.resolve(text.split_once('=').map_or(text, |(_, path)| path)))
    }

    fn resolve(&self, path: &str) -> PathBuf {
        canonical(&folder_of(&self.file).join(path))
    }

    /// The one-line strings in some fields. Longer ones are inline patches.
    fn texts(&self, fields: &[&str]) -> Vec<&str> {
        strings(&self.content, fields).filter(|text| !text.contains('\n')).collect()
    }
}

fn strings<'v>(content: &'v Value, fields: &[&str]) -> impl Iterator<Item = &'v str> {
    let below = move |field: &&str| {
        field.split('.').fold(vec![content], |values, step| {
            values.into_iter().flat_map(|value| children(value, step)).collect()
        })
    };
    fields.iter().flat_map(below).filter_map(Value::as_str)
}

/// kustomize reads field names in any letter case.
fn children<'v>(value: &'v Value, step: &str) -> Vec<&'v Value> {
    match value {
        Value::Array(items) if step == "*" => items.iter().collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| key.eq_ignore_ascii_case(step))
            .map(|(_, member)| member)
            .collect(),
        _ => Vec::new(),
    }
}

fn is_remote(reference: &str) -> bool {
    let host = reference.split('/').next().unwrap_or_default().to_ascii_lowercase();
    reference.contains("://")
        || host.contains('@') && host.contains(['.', ':']) && reference.contains('/')
        || host.starts_with("github.com")
}
