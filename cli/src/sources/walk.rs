//! Lists the files below a folder that may hold manifests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;

use super::exclude::ExclusionsBelow;
use super::git::Git;
use super::kustomization;
use crate::common::paths::{canonical, without_dot_prefix};
use crate::common::repository::top_of;
use crate::common::{Notice, NoticeKind};

#[derive(Default)]
pub(super) struct Walked {
    pub(super) files: Vec<PathBuf>,
    /// The files and folders that Git ignores and does not track.
    pub(super) ignored: Vec<PathBuf>,
    pub(super) notices: Vec<Notice>,
    /// The folders that are the top of a repository.
    repositories: Vec<PathBuf>,
}

/// `.gitignore` hides only what is not tracked, since Argo CD and Flux deploy all that is.
pub(super) fn walk(folder: &Path, exclusions: &ExclusionsBelow) -> Walked {
    let real = canonical(folder);
    let top = top_of(&real);
    let mut builder = WalkBuilder::new(folder);
    builder.hidden(false).ignore(false).follow_links(true);
    builder.require_git(top.is_some()).parents(top.is_some()).git_global(top.is_some());
    let filter = exclusions.clone();
    builder.filter_entry(move |entry| entry.file_name() != ".git" && !filter.cover(entry.path()));

    let mut walked = Walked::by(&builder, folder, exclusions);
    if !walked.ignored.is_empty() {
        walked.repositories.extend(top.map(|_| folder.to_owned()));
        // If Git cannot say what it tracks, any ignored file may be deployed.
        let is_in_doubt = walked.add_tracked(exclusions).is_err();
        // Whoever names a folder of ignored files, such as a generator's output, means those files.
        let is_whole_project = real == top.unwrap_or(&canonical(Path::new(".")));
        if is_in_doubt || (walked.files.is_empty() && !is_whole_project) {
            walked = Walked::by(builder.standard_filters(false), folder, exclusions);
        }
    }
    walked.files.sort();
    walked.ignored.sort();
    walked.notices.sort_by(|one, other| one.file.cmp(&other.file));
    walked
}

impl Walked {
    fn by(builder: &WalkBuilder, folder: &Path, exclusions: &ExclusionsBelow) -> Self {
        let mut walked = Self::default();
        let (mut folders, mut reached) = (Vec::new(), HashSet::new());
        for entry in builder.build() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    walked.notices.extend(notice(&error, folder));
                    continue;
                }
            };
            match entry.file_type() {
                Some(kind) if kind.is_dir() => folders.push(entry.path().to_owned()),
                Some(kind) if kind.is_file() && may_hold_manifests(entry.path()) => {
                    walked.files.push(entry.path().to_owned());
                }
                _ => continue,
            }
            reached.insert(entry.into_path());
        }
        // The walker does not say what it left out.
        let entries = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        for entry in entries {
            let path = entry.path();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if entry.file_name() == ".git" {
                walked
                    .repositories
                    .extend(path.parent().filter(|above| *above != folder).map(Path::to_owned));
            } else if !reached.contains(&path)
                && (is_folder || (may_hold_manifests(&path) && path.is_file()))
                && !exclusions.cover(&path)
            {
                walked.ignored.push(path);
            }
        }
        walked
    }

    /// Takes the tracked files back from among the ignored ones.
    fn add_tracked(&mut self, exclusions: &ExclusionsBelow) -> Result<()> {
        let ignored: HashSet<_> = self.ignored.iter().cloned().collect();
        let mut partly_tracked = HashSet::new();
        for repository in &self.repositories {
            for file in Git::at(repository).tracked_files()? {
                let Some(hidden_by) = file.ancestors().find_map(|above| ignored.get(above)) else { continue };
                partly_tracked.insert(hidden_by);
                if may_hold_manifests(&file) && file.is_file() && !exclusions.cover(&file) {
                    self.files.push(file);
                }
            }
        }
        self.ignored.retain(|path| !partly_tracked.contains(path));
        Ok(())
    }
}

pub(super) fn may_hold_manifests(path: &Path) -> bool {
    let has_extension =
        |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    // Emacs locks a file with a link of this name that leads nowhere.
    let is_lock = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".#"));
    !is_lock
        && (["yaml", "yml", "json"].into_iter().any(has_extension) || kustomization::is_kustomization(path))
}

fn notice(error: &ignore::Error, at: &Path) -> Option<Notice> {
    match error {
        ignore::Error::WithDepth { err, .. } => notice(err, at),
        ignore::Error::WithPath { err, path } => notice(err, &without_dot_prefix(path)),
        ignore::Error::Loop { child, .. } => Some(Notice::about(
            NoticeKind::Info,
            &without_dot_prefix(child),
            "not followed, because the link leads to a folder above it",
        )),
        // These are faults in a `.gitignore`, and a pattern that cannot be read hides nothing.
        ignore::Error::Partial(_) | ignore::Error::WithLineNumber { .. } | ignore::Error::Glob { .. } => None,
        // A link that leads nowhere hides manifests only if it is named like one.
        _ if at.is_symlink() && !at.exists() && !may_hold_manifests(at) => None,
        _ => Some(Notice::about(NoticeKind::Failure, at, format!("cannot be read: {error}"))),
    }
}
