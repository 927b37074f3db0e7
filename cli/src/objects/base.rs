//! `--base`: the objects as they were in a Git revision or another folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::input::{Group, Input, Loader};
use crate::args::Rendering;
use crate::common::paths::canonical;
use crate::common::{Notice, NoticeKind};
use crate::sources::{AlsoNeeded, Cause, OldTree, is_stream};

/// The old objects, by where they were.
pub(crate) struct Base {
    /// As the user wrote it.
    pub(super) name: String,
    pub(super) tree: OldTree,
    pub(crate) input: Input,
}

impl Base {
    pub(crate) fn load(
        name: &str,
        paths: &[PathBuf],
        new: &Input,
        loader: Loader,
        notices: &mut Vec<Notice>,
    ) -> Result<Self> {
        let Rendering { values, kustomize_args, .. } = loader.rendering;
        let also = AlsoNeeded {
            files: paths
                .iter()
                .chain(values)
                .filter(|path| path.is_file())
                .map(|file| canonical(file))
                .collect(),
            has_plugins: kustomize_args.iter().any(|arg| arg.starts_with("--enable-exec")),
        };
        let tree = OldTree::open(name, paths, &also, notices)?;
        let mut found = tree.discover();
        if paths.iter().any(|path| is_stream(path)) && !found.roots.is_empty() {
            let message = format!(
                "piped objects are not paired with what Kustomize or Helm renders in {name}; name the folder instead"
            );
            notices.push(Notice::general(NoticeKind::Warning, message));
        }
        tree.narrow(&mut found, paths, loader.exclusions);
        // Whether a root that fails today rendered before says whether this change broke it.
        let may_render = |group: &&Group| {
            group.unrendered.as_ref().is_none_or(|why| matches!(why.cause, Cause::Broken | Cause::LacksInput))
        };
        let roots = new.groups.iter().filter(may_render).filter_map(|group| group.root.as_ref());
        tree.add_counterparts(&mut found, new.plain_files(), roots);

        let old_values = |file: &PathBuf| tree.old_file(file).unwrap_or_else(|| file.clone());
        let rendering =
            Rendering { values: values.iter().map(old_values).collect(), ..loader.rendering.clone() };
        let input = Loader { rendering: &rendering, ..loader }.load_discovered(found);
        Ok(Self { name: name.to_owned(), tree, input })
    }

    /// Whether a file has other content than it had, or is new.
    pub(crate) fn has_changed(&self, file: &Path) -> bool {
        self.tree.old_file(file).and_then(|old| std::fs::read(old).ok()) != std::fs::read(file).ok()
    }
}
