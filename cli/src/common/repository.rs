//! The Git repository that a file is in.

use std::path::{MAIN_SEPARATOR, Path};

use super::paths::{canonical, is_stdin};

/// The nearest folder that has a `.git`, which in a linked worktree or a submodule is a file.
/// The path must be absolute.
pub(crate) fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A path as a code host knows it: from the top of the repository, with `/` between its parts.
/// A file that is in no repository keeps the path that it was given by.
pub(crate) fn path_from_top(file: &Path) -> String {
    let here = canonical(Path::new("."));
    let absolute = canonical(&here.join(file));
    // The current repository comes first, so that a file of a submodule is named from outside it.
    let top = top_of(&here).filter(|top| absolute.starts_with(top)).or_else(|| top_of(&absolute));
    let relative = top.and_then(|top| absolute.strip_prefix(top).ok());
    let path = relative.filter(|path| !is_stdin(file) && !path.as_os_str().is_empty()).unwrap_or(file);
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
