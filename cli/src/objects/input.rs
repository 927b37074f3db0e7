//! Everything below some paths, read and rendered in parallel.

use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::Glob;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::manifests::Manifests;
use super::object::Object;
use crate::args::{Reading, Rendering};
use crate::common::Notice;
use crate::sources::{Discovered, Root, discover};

/// Manifests that would be applied to one cluster: the output of a root, or all the plain files.
pub(crate) struct Group {
    pub(super) root: Option<Root>,
    pub(crate) manifests: Manifests,
}

/// Everything below some paths.
pub(crate) struct Input {
    pub(crate) groups: Vec<Group>,
    pub(crate) notices: Vec<Notice>,
    /// How many files are read only through a kustomization or a chart.
    pub(crate) left_to_renderers: usize,
    /// Those of them that may hold whole objects, being neither patches nor templates.
    pub(super) whole_files_left: Vec<PathBuf>,
}

impl Input {
    pub(super) fn rendered_roots(&self) -> impl Iterator<Item = &Root> {
        let rendered = self.groups.iter().filter(|group| !group.manifests.sources.is_empty());
        rendered.filter_map(|group| group.root.as_ref())
    }

    pub(super) fn plain_files(&self) -> impl Iterator<Item = &Path> {
        let plain = self.groups.iter().filter(|group| group.root.is_none());
        plain.flat_map(|group| &group.manifests.sources).map(|source| source.path.as_path())
    }
}

/// Reads and renders with one set of options.
#[derive(Clone, Copy)]
pub(crate) struct Loader<'a> {
    pub(crate) reading: &'a Reading,
    pub(crate) rendering: &'a Rendering,
    pub(crate) exclude: &'a [Glob],
    pub(crate) progress: &'a ProgressBar,
}

impl Loader<'_> {
    pub(crate) fn load(self, paths: &[PathBuf]) -> Result<Input> {
        Ok(self.load_discovered(discover(paths, self.exclude)?))
    }

    /// Loads paths that support the run but are not judged, such as `--context`, into one list.
    pub(crate) fn load_support(self, paths: &[PathBuf], notices: &mut Vec<Notice>) -> Result<Vec<Object>> {
        let input = Self { exclude: &[], ..self }.load(paths)?;
        notices.extend(input.notices);
        Ok(input.groups.into_iter().flat_map(|group| group.manifests.objects).collect())
    }

    pub(super) fn load_discovered(self, discovered: Discovered) -> Input {
        let Discovered { files, roots, mut notices, left_to_renderers, whole_files_left } = discovered;
        self.progress.inc_length((files.len() + roots.len()) as u64);
        let plain: Vec<_> = files
            .par_iter()
            .map(|file| Manifests::of_file(file, self.reading))
            .inspect(|_| self.progress.inc(1))
            .collect();
        let mut groups = vec![Group { root: None, manifests: plain.into_iter().collect() }];
        groups.par_extend(
            roots.into_par_iter().map(|root| self.render(root)).inspect(|_| self.progress.inc(1)),
        );
        notices.extend(groups.iter_mut().flat_map(|group| std::mem::take(&mut group.manifests.notices)));
        Input { groups, notices, left_to_renderers, whole_files_left }
    }

    fn render(self, root: Root) -> Group {
        Group { manifests: Manifests::of_root(&root, self.rendering, self.reading), root: Some(root) }
    }
}
