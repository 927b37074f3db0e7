//! Which files and folders belong to a chart or a kustomization.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::chart::{self, CHART_FILE, DEPENDENCIES};
use super::kustomization::Kustomization;
use super::renderer::Renderer;
use crate::common::paths::{folder_of, is_stdin};

/// The charts and kustomizations at or above some files, and what each takes in. Paths are canonical.
#[derive(Default)]
pub(super) struct Owners {
    charts: HashSet<PathBuf>,
    /// The charts that are in the run, not above it.
    charts_in_run: HashSet<PathBuf>,
    /// Folders that hold a kustomization, or a file that one names.
    kustomized: HashSet<PathBuf>,
    /// Folders that are rendered only as a part of another: bases and Components.
    parts: HashSet<PathBuf>,
    /// The folders that each kustomization includes.
    includes: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Folders whose charts a kustomization renders.
    chart_homes: HashSet<PathBuf>,
    /// Files that a kustomization lists.
    listed: HashSet<PathBuf>,
    patches: HashSet<PathBuf>,
}

impl Owners {
    pub(super) fn of<'p>(files: impl Iterator<Item = &'p Path>) -> Self {
        let mut owners = Self::default();
        let files: HashSet<_> = files.filter(|file| !is_stdin(file)).collect();
        let folders: HashSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let mut components = HashSet::new();
        for folder in folders {
            if folder.join(CHART_FILE).is_file() {
                owners.charts.insert(folder.to_owned());
                owners
                    .charts_in_run
                    .extend(files.contains(&*folder.join(CHART_FILE)).then(|| folder.to_owned()));
            }
            let Some(kustomization) = Kustomization::in_folder(folder) else { continue };
            owners.patches.extend(kustomization.patches());
            // A kustomization above the named folder is not rendered, so its files must stay in the run.
            if files.contains(kustomization.file.as_path()) {
                owners.add(folder, &kustomization);
                components.extend(kustomization.is_component().then_some(folder));
            }
        }
        owners.make_roots_of_circles(&components);
        owners
    }

    /// Kustomizations that include each other are all parts, so none would be rendered. One of them
    /// becomes a root, and kustomize then reports the circle.
    fn make_roots_of_circles(&mut self, components: &HashSet<&Path>) {
        let is_start =
            |folder: &&PathBuf| !self.parts.contains(*folder) || components.contains(folder.as_path());
        let (starts, others): (Vec<_>, Vec<_>) = self.includes.keys().partition(is_start);
        let mut reached = HashSet::new();
        for first in starts.into_iter().chain(others) {
            if !reached.contains(first) && !components.contains(first.as_path()) {
                self.parts.remove(first);
            }
            let mut pending = vec![first];
            while let Some(folder) = pending.pop() {
                if reached.insert(folder) {
                    pending.extend(self.includes.get(folder).into_iter().flatten());
                }
            }
        }
    }

    fn add(&mut self, folder: &Path, kustomization: &Kustomization) {
        self.kustomized.insert(folder.to_owned());
        let included: Vec<_> = kustomization.included_folders().collect();
        self.parts.extend(included.iter().cloned());
        self.includes.insert(folder.to_owned(), included);
        self.parts.extend(kustomization.is_component().then(|| folder.to_owned()));
        self.chart_homes.extend(kustomization.chart_home());
        for file in kustomization.named_files() {
            self.kustomized
                .extend(file.parent().filter(|parent| parent.starts_with(folder)).map(Path::to_owned));
            self.listed.insert(file);
        }
    }

    fn is_in_chart(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|folder| self.charts.contains(folder))
    }

    /// Whether the folder that this file marks is rendered on its own.
    pub(super) fn is_root(&self, renderer: Renderer, file: &Path) -> bool {
        match renderer {
            Renderer::Helm => self.is_root_chart(file),
            Renderer::Kustomize => !self.parts.contains(folder_of(file)) && !self.is_template(file),
        }
    }

    fn is_root_chart(&self, file: &Path) -> bool {
        let folder = folder_of(file);
        let is_subchart =
            folder.parent().is_some_and(|parent| parent.ends_with(DEPENDENCIES) && self.is_in_chart(folder));
        !is_subchart
            && !chart::is_library(folder)
            && !folder.ancestors().any(|home| self.chart_homes.contains(home))
    }

    fn is_template(&self, file: &Path) -> bool {
        file.ancestors()
            .any(|folder| folder.ends_with("templates") && self.charts.contains(folder_of(folder)))
    }

    /// Whether a file is a patch or a template, and so never a whole object.
    pub(super) fn is_fragment(&self, file: &Path) -> bool {
        self.patches.contains(file) || self.is_template(file)
    }

    /// Whether a file is left to a renderer. That includes an unlisted file beside a kustomization,
    /// which is not deployed and is often a patch that was dropped.
    pub(super) fn owns(&self, file: &Path) -> bool {
        self.is_fragment(file)
            || self.listed.contains(file)
            || self.kustomized.contains(folder_of(file))
            || file.ancestors().any(|folder| self.charts_in_run.contains(folder))
    }
}
