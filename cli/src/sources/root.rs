//! A folder that a renderer turns into manifests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::kustomization::Kustomization;
use super::renderer::Renderer;
use super::source::Source;
use crate::args::Rendering;
use crate::common::paths::folder_of;
use crate::common::{Notice, NoticeKind};

/// A kustomization or a chart that is deployed as it is, and not as a part of another.
pub(crate) struct Root {
    pub(super) renderer: Renderer,
    /// Its `kustomization.yaml` or `Chart.yaml`.
    pub(crate) file: PathBuf,
    /// Whether it was on the command line, not found in a folder.
    pub(super) is_named: bool,
}

impl Root {
    pub(super) fn folder(&self) -> &Path {
        folder_of(&self.file)
    }

    /// The renderer's output, or a notice that says why there is none.
    pub(crate) fn render(&self, options: &Rendering, namespace: &str) -> Result<Source, Notice> {
        let text = self.renderer.render(self.folder(), options, namespace).map_err(|cause| {
            let kind = if self.is_named { NoticeKind::Failure } else { NoticeKind::Unrendered };
            Notice::about(kind, self.folder(), format!("not rendered: {cause}"))
        })?;
        Ok(Source::rendered(&self.file, text))
    }
}

/// The canonical paths of the files that the kustomizations of some roots list, at any depth.
pub(crate) fn files_read_by<'r>(roots: impl Iterator<Item = &'r Root>) -> HashSet<PathBuf> {
    let kustomizations = roots.filter_map(|root| Kustomization::in_folder(root.folder()));
    Kustomization::with_included(kustomizations).iter().flat_map(Kustomization::named_files).collect()
}
