//! From paths on the command line to objects.

pub(crate) mod base;
mod discover;
mod exclude;
mod kustomization;
mod left_out;
mod object;
mod outline;
pub(crate) mod placeholder;
mod render;
mod source;

use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::Glob;
use indicatif::ProgressBar;
use rayon::prelude::*;

pub(crate) use object::{Identity, Object};
pub(crate) use outline::Located;
pub(crate) use source::{Manifests, STDIN, Source};

use crate::args::{Reading, Rendering};
use crate::report::{Notice, NoticeKind};
use discover::{Found, Root};

/// Manifests that would be applied to one cluster: the output of a root, or all the plain files.
pub(crate) struct Group {
    root: Option<Root>,
    pub(crate) manifests: Manifests,
}

/// Everything below some paths.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) groups: Vec<Group>,
    pub(crate) notices: Vec<Notice>,
    /// Files that are read only through a kustomization or a chart.
    pub(crate) left_to_renderers: usize,
    /// Those of them that are not known to be patches or templates.
    owned_files: Vec<PathBuf>,
}

impl Input {
    fn rendered_roots(&self) -> impl Iterator<Item = &Root> {
        let rendered = self.groups.iter().filter(|group| !group.manifests.sources.is_empty());
        rendered.filter_map(|group| group.root.as_ref())
    }

    fn plain_files(&self) -> impl Iterator<Item = &Path> {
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
        Ok(self.load_found(discover::discover(paths, self.exclude)?))
    }

    /// Loads paths that support the run, such as `--context`, into one list.
    pub(crate) fn load_support(self, paths: &[PathBuf], notices: &mut Vec<Notice>) -> Result<Vec<Object>> {
        let input = Self { exclude: &[], ..self }.load(paths)?;
        notices.extend(input.notices);
        Ok(input.groups.into_iter().flat_map(|group| group.manifests.objects).collect())
    }

    fn load_found(self, Found { files, roots, mut notices, left_to_renderers, owned_files }: Found) -> Input {
        self.progress.inc_length((files.len() + roots.len()) as u64);
        let step = |manifests| {
            self.progress.inc(1);
            manifests
        };
        let plain: Vec<_> = files
            .par_iter()
            .map(|file| step(Manifests::of_file(&file.path, file.is_named, self.reading)))
            .collect();
        let mut groups = vec![Group { root: None, manifests: plain.into_iter().collect() }];
        groups.par_extend(
            roots.into_par_iter().map(|root| Group { manifests: step(self.render(&root)), root: Some(root) }),
        );
        notices.extend(groups.iter_mut().flat_map(|group| std::mem::take(&mut group.manifests.notices)));
        Input { groups, notices, left_to_renderers, owned_files }
    }

    fn render(self, root: &Root) -> Manifests {
        match render::render(root, self.rendering, &self.reading.namespace) {
            Ok(text) => Manifests::of_source(Source::rendered(&root.file, text), true, self.reading),
            Err(cause) => {
                let kind = if root.is_named { NoticeKind::Failure } else { NoticeKind::Unrendered };
                Manifests::of_notice(Notice::about(kind, root.folder(), format!("not rendered: {cause}")))
            }
        }
    }
}

/// A path without a leading `./`, as reports show it.
fn tidy(path: &Path) -> PathBuf {
    path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).to_owned()
}

/// The one name of a file, for comparing. A path that does not exist stays as it is.
fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The folder of a file, which is never the empty path.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
