//! Sorts what is below some paths into plain files, roots to render, and the parts of those roots.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::Glob;
use ignore::WalkBuilder;

use super::exclude::Exclusions;
use super::kustomization;
use super::owners::Owners;
use super::renderer::Renderer;
use super::root::Root;
use crate::common::paths::{canonical, folder_of, without_dot_prefix};
use crate::common::{Notice, NoticeKind};

/// A file that is read as it is.
pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// Whether it was on the command line, not found in a folder.
    pub(crate) is_named: bool,
}

/// What is below some paths.
#[derive(Default)]
pub(crate) struct Discovered {
    pub(crate) files: Vec<File>,
    pub(crate) roots: Vec<Root>,
    pub(crate) notices: Vec<Notice>,
    /// How many files are read only through a kustomization or a chart.
    pub(crate) left_to_renderers: usize,
    /// Those of them that may hold whole objects, being neither patches nor templates.
    pub(crate) whole_files_left: Vec<PathBuf>,
}

pub(crate) fn discover(paths: &[PathBuf], exclude: &[Glob]) -> Result<Discovered> {
    let exclude = Exclusions::new(exclude)?;
    let mut found = Discovered::default();
    let mut files = Vec::new();
    for path in paths.iter().filter(|path| !exclude.cover(path, Path::new(""))) {
        if path.is_dir() {
            walk(path, &exclude, &mut files, &mut found.notices);
        } else {
            files.push(File { path: without_dot_prefix(path), is_named: true });
        }
    }
    // Links, and paths that overlap, lead to one file twice.
    let mut seen = HashSet::new();
    let files: Vec<_> = files
        .into_iter()
        .map(|file| (canonical(&file.path), file))
        .filter(|(real, _)| seen.insert(real.clone()))
        .collect();

    let owners = Owners::of(files.iter().map(|(real, _)| real.as_path()));
    let named_folders: HashSet<_> = paths.iter().map(|path| canonical(path)).collect();
    for (real, File { path, is_named }) in files {
        if let Some(renderer) = Renderer::marked_by(&real) {
            let is_named = is_named || named_folders.contains(folder_of(&real));
            if is_named || owners.is_root(renderer, &real) {
                found.roots.push(Root { renderer, file: path, is_named });
            }
        } else if is_named && owners.is_fragment(&real) {
            let message = "skipped, because it is a patch or a template; check the folder that renders it";
            found.notices.push(Notice::about(NoticeKind::Info, &path, message));
        } else if !is_named && owners.owns(&real) {
            found.left_to_renderers += 1;
            found.whole_files_left.extend((!owners.is_fragment(&real)).then_some(path));
        } else {
            found.files.push(File { path, is_named });
        }
    }
    Ok(found)
}

fn walk(folder: &Path, exclude: &Exclusions, files: &mut Vec<File>, notices: &mut Vec<Notice>) {
    let (named, exclude) = (folder.to_owned(), exclude.clone());
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(false).hidden(false).follow_links(true).sort_by_file_name(Ord::cmp);
    walker.filter_entry(move |entry| entry.file_name() != ".git" && !exclude.cover(entry.path(), &named));
    for entry in walker.build() {
        match entry {
            Ok(entry)
                if entry.file_type().is_some_and(|kind| kind.is_file())
                    && may_hold_manifests(entry.path()) =>
            {
                files.push(File { path: without_dot_prefix(entry.path()), is_named: false });
            }
            Ok(_) => {}
            Err(error) => notices.extend(walk_notice(&error, folder)),
        }
    }
}

fn may_hold_manifests(path: &Path) -> bool {
    let has_extension =
        |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    ["yaml", "yml", "json"].into_iter().any(has_extension) || kustomization::is_kustomization(path)
}

fn walk_notice(error: &ignore::Error, at: &Path) -> Option<Notice> {
    match error {
        ignore::Error::WithDepth { err, .. } => walk_notice(err, at),
        ignore::Error::WithPath { err, path } => walk_notice(err, &without_dot_prefix(path)),
        ignore::Error::Loop { child, .. } => Some(Notice::about(
            NoticeKind::Info,
            &without_dot_prefix(child),
            "not followed, because the link leads to a folder above it",
        )),
        // A link that leads nowhere hides manifests only if it is named like one.
        _ if at.is_symlink() && !at.exists() && !may_hold_manifests(at) => None,
        _ => Some(Notice::about(NoticeKind::Failure, at, format!("cannot be read: {error}"))),
    }
}
