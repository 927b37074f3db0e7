//! Sorts what is below some paths into plain files, roots to render, and the parts of those roots.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::Glob;
use ignore::WalkBuilder;

use super::exclude::Exclusions;
use super::kustomization::{self, Kustomization};
use super::source::STDIN;
use super::{canonical, folder_of, tidy};
use crate::report::{Notice, NoticeKind};

const CHART: &str = "Chart.yaml";

pub(super) struct File {
    pub(super) path: PathBuf,
    /// Whether it was on the command line, not found in a folder.
    pub(super) is_named: bool,
}

/// A folder that a renderer turns into manifests.
#[derive(Clone)]
pub(super) struct Root {
    /// Its `kustomization.yaml` or `Chart.yaml`.
    pub(super) file: PathBuf,
    pub(super) is_named: bool,
}

impl Root {
    pub(super) fn folder(&self) -> &Path {
        folder_of(&self.file)
    }

    pub(super) fn is_chart(&self) -> bool {
        self.file.ends_with(CHART)
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) files: Vec<File>,
    pub(super) roots: Vec<Root>,
    pub(super) notices: Vec<Notice>,
    pub(super) left_to_renderers: usize,
    pub(super) owned_files: Vec<PathBuf>,
}

pub(super) fn discover(paths: &[PathBuf], exclude: &[Glob]) -> Result<Found> {
    let exclude = Exclusions::new(exclude)?;
    let mut found = Found::default();
    let mut files = Vec::new();
    for path in paths.iter().filter(|path| !exclude.cover(path, Path::new(""))) {
        if path.is_dir() {
            walk(path, &exclude, &mut files, &mut found.notices);
        } else {
            files.push(File { path: tidy(path), is_named: true });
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
        if kustomization::is_kustomization(&real) || real.ends_with(CHART) {
            let is_named = is_named || named_folders.contains(folder_of(&real));
            if is_named || owners.is_root(&real) {
                found.roots.push(Root { file: path, is_named });
            }
        } else if is_named && owners.is_fragment(&real) {
            let message = "skipped, because it is a patch or a template; check the folder that renders it";
            found.notices.push(Notice::about(NoticeKind::Info, &path, message));
        } else if !is_named && owners.owns(&real) {
            found.left_to_renderers += 1;
            found.owned_files.extend((!owners.is_fragment(&real)).then_some(path));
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
                files.push(File { path: tidy(entry.path()), is_named: false });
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
        ignore::Error::WithPath { err, path } => walk_notice(err, &tidy(path)),
        ignore::Error::Loop { child, .. } => Some(Notice::about(
            NoticeKind::Info,
            &tidy(child),
            "not followed, because the link leads to a folder above it",
        )),
        // A link that leads nowhere hides manifests only if it is named like one.
        _ if at.is_symlink() && !at.exists() && !may_hold_manifests(at) => None,
        _ => Some(Notice::about(NoticeKind::Failure, at, format!("cannot be read: {error}"))),
    }
}

/// The charts and kustomizations at or above some files, and what each takes in. Paths are canonical.
#[derive(Default)]
struct Owners {
    charts: HashSet<PathBuf>,
    /// The charts that are in the run, not above it.
    charts_in_run: HashSet<PathBuf>,
    /// Folders that hold a kustomization, or a file that one names.
    kustomized: HashSet<PathBuf>,
    /// Folders that only make sense inside another.
    parts: HashSet<PathBuf>,
    /// Folders whose kustomization renders the charts below it.
    chart_users: HashSet<PathBuf>,
    named: HashSet<PathBuf>,
    patches: HashSet<PathBuf>,
}

impl Owners {
    fn of<'p>(files: impl Iterator<Item = &'p Path>) -> Self {
        let mut owners = Self::default();
        let files: HashSet<_> = files.filter(|file| *file != Path::new(STDIN)).collect();
        let folders: HashSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        for folder in folders {
            if folder.join(CHART).is_file() {
                owners.charts.insert(folder.to_owned());
                owners.charts_in_run.extend(files.contains(&*folder.join(CHART)).then(|| folder.to_owned()));
            }
            let Some(kustomization) = Kustomization::in_folder(folder) else { continue };
            owners.patches.extend(kustomization.patches());
            // One above the named folder is not rendered, so it must not take anything away from the run.
            if files.contains(kustomization.file.as_path()) {
                owners.add(folder, &kustomization);
            }
        }
        owners
    }

    fn add(&mut self, folder: &Path, kustomization: &Kustomization) {
        self.kustomized.insert(folder.to_owned());
        self.parts.extend(kustomization.included_folders());
        self.parts.extend(kustomization.is_component().then(|| folder.to_owned()));
        self.chart_users.extend(kustomization.chart_home());
        for file in kustomization.named_files() {
            self.kustomized
                .extend(file.parent().filter(|parent| parent.starts_with(folder)).map(Path::to_owned));
            self.named.insert(file);
        }
    }

    fn is_in_chart(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|folder| self.charts.contains(folder))
    }

    fn is_root(&self, file: &Path) -> bool {
        let folder = folder_of(file);
        if !file.ends_with(CHART) {
            return !self.parts.contains(folder) && !self.is_template(file);
        }
        let is_subchart =
            folder.parent().is_some_and(|parent| parent.ends_with("charts") && self.is_in_chart(folder));
        let is_library = std::fs::read_to_string(file)
            .ok()
            .and_then(|text| tidegate_yaml::from_str::<serde_json::Value>(&text).ok())
            .is_some_and(|chart| chart.get("type").is_some_and(|kind| kind == "library"));
        !is_subchart && !is_library && !folder.ancestors().any(|home| self.chart_users.contains(home))
    }

    fn is_template(&self, file: &Path) -> bool {
        file.ancestors()
            .any(|folder| folder.ends_with("templates") && self.charts.contains(folder_of(folder)))
    }

    /// Whether a file is not a whole object, wherever it is judged from.
    fn is_fragment(&self, file: &Path) -> bool {
        self.patches.contains(file) || self.is_template(file)
    }

    /// An unlisted file beside a kustomization is not deployed, and is often a patch that was dropped.
    fn owns(&self, file: &Path) -> bool {
        self.is_fragment(file)
            || self.named.contains(file)
            || self.kustomized.contains(folder_of(file))
            || file.ancestors().any(|folder| self.charts_in_run.contains(folder))
    }
}
