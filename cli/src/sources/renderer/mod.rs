//! The programs that turn a folder into manifests.

mod helm;
mod kustomize;
mod program;

use std::path::Path;

use super::kustomization;
use crate::args::Rendering;

pub(super) const CHART_FILE: &str = "Chart.yaml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Renderer {
    Helm,
    Kustomize,
}

impl Renderer {
    /// The renderer that a file of this name asks for in its folder, if any.
    pub(super) fn marked_by(file: &Path) -> Option<Self> {
        if file.ends_with(CHART_FILE) {
            Some(Self::Helm)
        } else {
            kustomization::is_kustomization(file).then_some(Self::Kustomize)
        }
    }

    /// Returns the manifests, or else why there are none and a command that would get them.
    pub(super) fn render(
        self,
        folder: &Path,
        options: &Rendering,
        namespace: &str,
    ) -> Result<String, String> {
        match self {
            Self::Helm => helm::render(folder, options, namespace),
            Self::Kustomize => kustomize::render(folder, options),
        }
    }
}
