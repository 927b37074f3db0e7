//! `--base`: the objects as they were in a Git revision or another folder.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::discover::{self, File, Found, Root};
use super::exclude::Exclusions;
use super::source::STDIN;
use super::{Group, Input, Loader, Object, canonical, folder_of};
use crate::args::Rendering;
use crate::report::{Notice, NoticeKind};

/// Two trees, and the way from a path in one to the same path in the other.
struct Trees {
    new: PathBuf,
    old: PathBuf,
    /// Holds `old` if that came from Git.
    _checkout: Option<TempDir>,
}

/// The old objects, by where they were.
pub(crate) struct Base {
    trees: Trees,
    input: Input,
    /// The canonical paths of today's plain files.
    plain_today: HashSet<PathBuf>,
}

impl Trees {
    fn open(base: &str, paths: &[PathBuf]) -> Result<Self> {
        let first = paths.iter().find(|path| !is_stream(path)).map_or(Path::new("."), PathBuf::as_path);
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
        Self { new, old: old.to_owned(), _checkout: None }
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
        Ok(Self { new: top.to_owned(), old, _checkout: Some(checkout) })
    }

    fn to_old(&self, path: &Path) -> Option<PathBuf> {
        Some(self.old.join(canonical(path).strip_prefix(&self.new).ok()?))
    }

    fn to_new(&self, old_path: &Path) -> PathBuf {
        self.new.join(old_path.strip_prefix(&self.old).unwrap_or(old_path))
    }

    fn is_gone(&self, old_path: &Path) -> bool {
        !self.to_new(old_path).exists()
    }

    /// What the named paths held, and whatever has since moved or gone. The rest of the old tree
    /// is left out: another environment often has objects of the same names.
    fn narrow(&self, found: &mut Found, paths: &[PathBuf], exclusions: &Exclusions) {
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
    }

    /// Adds the old version of each root and plain file of the run. The roots that are gone stay only
    /// if something is new, and so may have taken their objects over.
    fn add_counterparts(&self, found: &mut Found, new: &Input) {
        let old_file = |file: &Path| self.to_old(file).filter(|old| old.is_file());
        let gone_folders: HashSet<_> = found.roots.iter().map(Root::folder).collect();
        let was_plain = |old: &PathBuf| !old.ancestors().any(|folder| gone_folders.contains(folder));
        let files: Vec<_> = new.plain_files().map(|file| old_file(file).filter(was_plain)).collect();
        let roots: Vec<_> = new.rendered_roots().map(|root| old_file(&root.file)).collect();
        if files.iter().chain(&roots).all(Option::is_some) {
            found.roots.clear();
        }
        found.roots.extend(roots.into_iter().flatten().map(|file| Root { file, is_named: false }));
        // A file that is checked by name was left to a renderer when the whole old tree was searched.
        let known: HashSet<_> = found.files.iter().map(|file| file.path.clone()).collect();
        let missed = files.into_iter().flatten().filter(|path| !known.contains(path));
        found.files.extend(missed.map(|path| File { path, is_named: false }));
    }
}

/// Standard input or a pipe, which has no place in a tree.
fn is_stream(path: &Path) -> bool {
    path == Path::new(STDIN) || path.exists() && !path.is_file() && !path.is_dir()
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
    pub(crate) fn load(
        base: &str,
        paths: &[PathBuf],
        new: &Input,
        loader: Loader,
        notices: &mut Vec<Notice>,
    ) -> Result<Self> {
        let trees = Trees::open(base, paths)?;
        let mut found = discover::discover(std::slice::from_ref(&trees.old), &[])?;
        if paths.iter().any(|path| is_stream(path)) && !found.roots.is_empty() {
            let message = format!(
                "piped objects are not paired with what Kustomize or Helm renders in {base}; name the folder instead"
            );
            notices.push(Notice::general(NoticeKind::Warning, message));
        }
        trees.narrow(&mut found, paths, &Exclusions::new(loader.exclude)?);
        trees.add_counterparts(&mut found, new);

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
        Ok(Self { trees, input, plain_today: new.plain_files().map(canonical).collect() })
    }

    /// The old objects that a group's may be updates of, each with the path that its file has today.
    pub(crate) fn candidates_for(&self, group: &Group) -> Vec<(PathBuf, &Object)> {
        let groups = self.input.groups.iter();
        let wanted = group.root.as_ref().and_then(|root| self.trees.to_old(&root.file));
        let same_root = groups
            .clone()
            .find(|old| old.root.as_ref().is_some_and(|root| Some(&root.file) == wanted.as_ref()));
        if let Some(old) = same_root {
            return self.placed(old).collect();
        }
        // Objects move between roots and plain files, but a file that is still plain keeps its own.
        let free = groups.filter(|old| old.root.as_ref().is_none_or(|root| self.trees.is_gone(&root.file)));
        let objects = free.flat_map(|old| self.placed(old));
        objects.filter(|(file, _)| group.root.is_none() || !self.plain_today.contains(file)).collect()
    }

    fn placed<'b>(&self, old: &'b Group) -> impl Iterator<Item = (PathBuf, &'b Object)> {
        old.manifests.objects.iter().map(|object| (self.trees.to_new(&object.source.path), object))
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
