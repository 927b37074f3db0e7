//! `--base`: the objects as they were in a Git revision or another folder.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::discover::{self, Root};
use super::source::STDIN;
use super::{Group, Input, Loader, Object, canonical, folder_of};
use crate::args::Rendering;
use crate::report::{Notice, NoticeKind};

/// Two trees, and the way from a path in one to the same path in the other.
struct Trees {
    new: PathBuf,
    old: PathBuf,
    /// Holds `old` if that came from Git.
    checkout: Option<TempDir>,
}

/// The old objects, by where they were.
pub(crate) struct Base {
    trees: Trees,
    input: Input,
}

impl Trees {
    fn open(base: &str, paths: &[PathBuf]) -> Result<Self> {
        let first =
            paths.iter().find(|path| *path != Path::new(STDIN)).map_or(Path::new("."), PathBuf::as_path);
        let folder = if first.is_dir() { first } else { folder_of(first) };
        let top = git(folder, None, ["rev-parse", "--show-toplevel"]).map(PathBuf::from);
        let tree =
            git(folder, None, ["rev-parse", "--verify", "--end-of-options", &format!("{base}^{{tree}}")]);
        match (Path::new(base).exists(), top, tree) {
            (true, _, Ok(_)) if !base.starts_with(['.', '/']) => {
                bail!("`--base {base}` is both a path and a Git revision; write `./{base}` or `{base}^0`")
            }
            (true, ..) => Ok(Self::beside(&canonical(Path::new(base)), paths, folder)),
            (false, Ok(top), Ok(tree)) => Self::check_out(&canonical(&top), &tree),
            (false, Err(error), _) | (false, _, Err(error)) => Err(error.context(format!(
                "`--base {base}` is neither a folder nor a Git revision that this clone has"
            ))),
        }
    }

    /// A folder mirrors the current one if it has the named paths in it, and otherwise the named folder.
    fn beside(old: &Path, paths: &[PathBuf], named_folder: &Path) -> Self {
        let mirrors_here = paths.len() > 1
            || paths.iter().all(|path| {
                path.is_relative() && canonical(&old.join(path)).starts_with(old) && old.join(path).exists()
            });
        let new = canonical(if mirrors_here { Path::new(".") } else { named_folder });
        Self { new, old: old.to_owned(), checkout: None }
    }

    /// An index of its own leaves the user's untouched, and unlike `git archive` it drops no file.
    fn check_out(top: &Path, tree: &str) -> Result<Self> {
        let checkout = TempDir::new().context("cannot make a folder for the base revision")?;
        let (index, old) = (checkout.path().join("index"), canonical(checkout.path()).join("tree/"));
        std::fs::create_dir(&old)?;
        git(top, Some(&index), ["read-tree", "--no-sparse-checkout", tree])?;
        git(
            top,
            Some(&index),
            ["checkout-index".as_ref(), "--all".as_ref(), "--prefix".as_ref(), old.as_os_str()],
        )?;
        Ok(Self { new: top.to_owned(), old, checkout: Some(checkout) })
    }

    fn to_old(&self, path: &Path) -> Option<PathBuf> {
        Some(self.old.join(canonical(path).strip_prefix(&self.new).ok()?))
    }

    fn to_new(&self, old_path: &Path) -> PathBuf {
        self.new.join(old_path.strip_prefix(&self.old).unwrap_or(old_path))
    }
}

fn git<A: AsRef<OsStr>>(
    folder: &Path,
    index: Option<&Path>,
    args: impl IntoIterator<Item = A>,
) -> Result<String> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(args).envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    let output = command.output().context("cannot run git")?;
    ensure!(
        output.status.success(),
        "git: {}",
        String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("failed")
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

impl Base {
    /// Reads what the named paths held, and whatever has since moved or gone. The rest of the old
    /// tree is left out: another environment often has objects of the same names.
    pub(crate) fn load(
        base: &str,
        paths: &[PathBuf],
        new: &Input,
        loader: Loader,
        notices: &mut Vec<Notice>,
    ) -> Result<Self> {
        let trees = Trees::open(base, paths)?;
        let named: Vec<_> = paths
            .iter()
            .map(|path| canonical(if path == Path::new(STDIN) { Path::new(".") } else { path }))
            .collect();
        let mut found = discover::discover(std::slice::from_ref(&trees.old), loader.exclude)?;
        let is_gone = |old_path: &Path| !trees.to_new(old_path).exists();
        let is_named = |old_path: &Path| named.iter().any(|named| trees.to_new(old_path).starts_with(named));
        found.files.retain(|file| trees.checkout.is_none() || is_named(&file.path) || is_gone(&file.path));

        let new_roots: Vec<_> = new
            .groups
            .iter()
            .filter(|group| !group.manifests.sources.is_empty())
            .filter_map(|group| group.root.as_ref())
            .collect();
        let counterpart = |root: &&Root| {
            Some(Root { file: trees.to_old(&root.file).filter(|file| file.is_file())?, ..(*root).clone() })
        };
        let kept: Vec<_> = new_roots.iter().filter_map(counterpart).collect();
        let has_new_roots = kept.len() < new_roots.len();
        found.roots.retain(|root| has_new_roots && is_gone(&root.file));
        found.roots.iter_mut().for_each(|root| root.is_named = false);
        found.roots.extend(kept);

        let old_values =
            |file: &PathBuf| trees.to_old(file).filter(|old| old.is_file()).unwrap_or_else(|| file.clone());
        let rendering = Rendering {
            values: loader.rendering.values.iter().map(old_values).collect(),
            ..loader.rendering.clone()
        };
        found.notices.clear();
        let mut input = Loader { rendering: &rendering, ..loader }.load_found(found);
        // The change under review may be the very repair, so a broken base does not fail the run.
        notices.extend(input.notices.drain(..).map(|notice| Notice {
            kind: NoticeKind::Unrendered,
            file: notice.file.map(|file| file.strip_prefix(&trees.old).unwrap_or(&file).to_owned()),
            message: format!("in {base}, so its objects count as new: {}", notice.message),
            ..notice
        }));
        Ok(Self { trees, input })
    }

    /// The old objects that a group's may be updates of, each with the path that its file has today.
    pub(crate) fn candidates_for(&self, group: &Group) -> Vec<(PathBuf, &Object)> {
        let root_of = |group: &Group| group.root.as_ref().map(|root| root.file.clone());
        let wanted = root_of(group).map(|file| self.trees.to_old(&file).unwrap_or(file));
        let mut groups: Vec<_> = self.input.groups.iter().filter(|old| root_of(old) == wanted).collect();
        if groups.is_empty() {
            let is_gone = |file: PathBuf| !self.trees.to_new(&file).exists();
            groups.extend(self.input.groups.iter().filter(|old| root_of(old).is_some_and(is_gone)));
        }
        let objects = groups.into_iter().flat_map(|old| &old.manifests.objects);
        objects.map(|object| (self.trees.to_new(&object.source.path), object)).collect()
    }
}

/// The canonical path of each object's file, as [`Base::candidates_for`] gives the old ones.
pub(crate) fn with_paths<'o>(objects: impl Iterator<Item = &'o Object>) -> Vec<(PathBuf, &'o Object)> {
    let mut known = HashMap::new();
    objects
        .map(|object| {
            (
                known.entry(&object.source.path).or_insert_with(|| canonical(&object.source.path)).clone(),
                object,
            )
        })
        .collect()
}
