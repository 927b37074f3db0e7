//! `--base`: the objects as they were in a Git revision or another folder.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::input::{Group, Input, Loader};
use super::object::Object;
use super::pairing::{self, Candidate, Pairs};
use crate::args::Rendering;
use crate::common::paths::canonical;
use crate::common::{Notice, NoticeKind};
use crate::sources::{OldTree, is_stream};

/// The old objects, by where they were.
pub(crate) struct Base {
    tree: OldTree,
    input: Input,
    /// The canonical paths of today's plain files.
    plain_today: HashSet<PathBuf>,
}

impl Base {
    pub(crate) fn load(
        base: &str,
        paths: &[PathBuf],
        new: &Input,
        loader: Loader,
        notices: &mut Vec<Notice>,
    ) -> Result<Self> {
        let tree = OldTree::open(base, paths)?;
        let mut found = tree.discover()?;
        if paths.iter().any(|path| is_stream(path)) && !found.roots.is_empty() {
            let message = format!(
                "piped objects are not paired with what Kustomize or Helm renders in {base}; name the folder instead"
            );
            notices.push(Notice::general(NoticeKind::Warning, message));
        }
        tree.narrow(&mut found, paths, loader.exclude)?;
        tree.add_counterparts(&mut found, new.plain_files(), new.rendered_roots());

        let old_values = |file: &PathBuf| tree.old_file(file).unwrap_or_else(|| file.clone());
        let rendering = Rendering {
            values: loader.rendering.values.iter().map(old_values).collect(),
            ..loader.rendering.clone()
        };
        let mut input = Loader { rendering: &rendering, ..loader }.load_discovered(found);
        // The change under review may be the very repair, so a broken base does not fail the run.
        notices.extend(input.notices.drain(..).map(|notice| Notice {
            kind: NoticeKind::Unrendered,
            file: notice.file.map(|file| tree.shown(&file)),
            message: format!("in {base}, so its objects count as new: {}", notice.message),
            ..notice
        }));
        Ok(Self { tree, input, plain_today: new.plain_files().map(canonical).collect() })
    }

    /// Finds the old version of each wanted object of one of today's groups.
    pub(crate) fn pair<'o>(
        &'o self,
        group: &'o Group,
        is_wanted: impl Fn(&Object) -> bool,
        notices: &mut Vec<Notice>,
    ) -> Pairs<'o> {
        let new = group.manifests.objects.iter().filter(|object| is_wanted(object));
        pairing::pair(new, self.candidates_for(group), notices)
    }

    /// The old objects that those of a group may be updates of.
    fn candidates_for(&self, group: &Group) -> Vec<Candidate<'_>> {
        let groups = self.input.groups.iter();
        let wanted = group.root.as_ref().and_then(|root| self.tree.to_old(&root.file));
        let same_root = groups
            .clone()
            .find(|old| old.root.as_ref().is_some_and(|root| Some(&root.file) == wanted.as_ref()));
        if let Some(old) = same_root {
            return self.candidates_in(old).collect();
        }
        // Objects move between roots and plain files, but a file that is still plain keeps its own.
        let unclaimed =
            groups.filter(|old| old.root.as_ref().is_none_or(|root| self.tree.is_gone(&root.file)));
        let candidates = unclaimed.flat_map(|old| self.candidates_in(old));
        candidates.filter(|old| group.root.is_none() || !self.plain_today.contains(&old.file)).collect()
    }

    fn candidates_in<'b>(&self, old: &'b Group) -> impl Iterator<Item = Candidate<'b>> {
        let objects = old.manifests.objects.iter();
        objects.map(|object| Candidate { file: self.tree.to_new(&object.source.path), object })
    }
}
