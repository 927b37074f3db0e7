//! `--base`: the files as they were in a Git revision or another folder.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use globset::Glob;
use tempfile::TempDir;

use super::discover::{Discovered, File, discover};
use super::exclude::Exclusions;
use super::root::Root;
use crate::common::paths::{canonical, folder_of, is_stdin};

/// The old files, and the way from a path among today's to the same path among them.
pub(crate) struct OldTree {
    /// Today's folder, which `old` mirrors.
    new: PathBuf,
    old: PathBuf,
    /// Keeps `old` on the disk, if that came from Git.
    _checkout: Option<TempDir>,
}

impl OldTree {
    pub(crate) fn open(base: &str, paths: &[PathBuf]) -> Result<Self> {
        let first = paths.iter().find(|path| !is_stream(path)).map_or(Path::new("."), PathBuf::as_path);
        let folder = if first.is_dir() { first } else { folder_of(first) };
        let top = git(folder, None, ["rev-parse", "--show-toplevel"]).map(PathBuf::from);
        let tree =
            git(folder, None, ["rev-parse", "--verify", "--end-of-options", &format!("{base}^{{tree}}")]);
        match (Path::new(base).exists(), top, tree) {
            (true, _, Ok(_)) if !base.starts_with(['.', '/']) => {
                bail!("`--base {base}` is both a path and a Git revision; write `./{base}` or `{base}^0`")
            }
            (true, ..) => Ok(Self::in_folder(&canonical(Path::new(base)), paths, folder)),
            (false, Ok(top), Ok(tree)) => Self::check_out(&canonical(&top), &tree),
            (false, Err(error), _) | (false, _, Err(error)) => Err(error.context(format!(
                "`--base {base}` is neither a folder nor a Git revision that this clone has"
            ))),
        }
    }

    /// Takes a folder as the old tree. It stands for the current folder if it has the named paths in
    /// it, and otherwise for the named folder.
    fn in_folder(old: &Path, paths: &[PathBuf], named_folder: &Path) -> Self {
        let mirrors_here = paths.len() > 1
            || paths.iter().all(|path| {
                path.is_relative() && canonical(&old.join(path)).starts_with(old) && old.join(path).exists()
            });
        let new = canonical(if mirrors_here { Path::new(".") } else { named_folder });
        Self { new, old: old.to_owned(), _checkout: None }
    }

    /// Checks a revision out through a temporary Git index, which leaves the user's own untouched.
    /// `git archive` would drop the files that are marked `export-ignore`.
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
        Ok(Self { new: top.to_owned(), old, _checkout: Some(checkout) })
    }

    pub(crate) fn to_old(&self, path: &Path) -> Option<PathBuf> {
        Some(self.old.join(canonical(path).strip_prefix(&self.new).ok()?))
    }

    pub(crate) fn to_new(&self, old_path: &Path) -> PathBuf {
        self.new.join(old_path.strip_prefix(&self.old).unwrap_or(old_path))
    }

    pub(crate) fn is_gone(&self, old_path: &Path) -> bool {
        !self.to_new(old_path).exists()
    }

    /// The old version of a file, if it had one.
    pub(crate) fn old_file(&self, file: &Path) -> Option<PathBuf> {
        self.to_old(file).filter(|old| old.is_file())
    }

    /// An old path as reports show it, without the tree's own folder.
    pub(crate) fn shown(&self, old_path: &Path) -> PathBuf {
        old_path.strip_prefix(&self.old).unwrap_or(old_path).to_owned()
    }

    /// Everything in the old tree.
    pub(crate) fn discover(&self) -> Result<Discovered> {
        Ok(Discovered { notices: Vec::new(), ..discover(std::slice::from_ref(&self.old), &[])? })
    }

    /// Keeps what the named paths held, and whatever has since moved or gone. The rest of the old
    /// tree is left out, because another environment often has objects of the same names.
    pub(crate) fn narrow(&self, found: &mut Discovered, paths: &[PathBuf], exclude: &[Glob]) -> Result<()> {
        let exclusions = Exclusions::new(exclude)?;
        let here = Path::new(".");
        let named: HashMap<_, _> = paths
            .iter()
            .map(|path| if is_stream(path) { here } else { path })
            .map(|path| (canonical(path), path))
            .collect();
        // Patterns are written for today's paths, and must not match the old tree's own folder.
        let is_wanted = |old_path: &Path| {
            let today = self.to_new(old_path);
            let below_named = today
                .ancestors()
                .find_map(|above| Some((*named.get(above)?, today.strip_prefix(above).ok()?)));
            match below_named {
                Some((named, below)) => !exclusions.cover(&named.join(below), named),
                None => !today.exists() && !exclusions.cover(&today, &self.new),
            }
        };
        found.files.retain(|file| file.is_named || is_wanted(&file.path));
        found.roots.retain(|root| self.is_gone(&root.file) && is_wanted(&root.file));
        Ok(())
    }

    /// Adds the old version of each root and plain file of the run. The roots that are gone stay only
    /// if something is new, and so may have taken their objects over.
    pub(crate) fn add_counterparts<'n>(
        &self,
        found: &mut Discovered,
        new_files: impl Iterator<Item = &'n Path>,
        new_roots: impl Iterator<Item = &'n Root>,
    ) {
        let gone_folders: HashSet<_> = found.roots.iter().map(Root::folder).collect();
        let was_plain = |old: &PathBuf| !old.ancestors().any(|folder| gone_folders.contains(folder));
        let old_root =
            |root: &Root| Some(Root { file: self.old_file(&root.file)?, is_named: false, ..*root });
        let files: Vec<_> = new_files.map(|file| self.old_file(file).filter(was_plain)).collect();
        let roots: Vec<_> = new_roots.map(old_root).collect();
        if files.iter().all(Option::is_some) && roots.iter().all(Option::is_some) {
            found.roots.clear();
        }
        found.roots.extend(roots.into_iter().flatten());
        // A file that is checked by name was left to a renderer when the whole old tree was searched.
        let known: HashSet<_> = found.files.iter().map(|file| file.path.clone()).collect();
        let missed = files.into_iter().flatten().filter(|path| !known.contains(path));
        found.files.extend(missed.map(|path| File { path, is_named: false }));
    }
}

/// Standard input or a pipe, which has no place in a tree.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_stdin(path) || path.exists() && !path.is_file() && !path.is_dir()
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
