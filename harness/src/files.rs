//! Finds and reads the repository's files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

/// A path in the repository.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path.as_ref())
}

/// Reads a file of one YAML or JSON document.
pub fn read_document<T: DeserializeOwned>(path: &Path) -> Result<T> {
    read_with(path, tidegate_yaml::from_str)
}

/// Reads a file of any number of documents.
pub fn read_documents<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    read_with(path, tidegate_yaml::from_stream)
}

fn read_with<T>(path: &Path, parse: fn(&str) -> Result<T, tidegate_yaml::Error>) -> Result<T> {
    let read = || Ok::<_, anyhow::Error>(parse(&fs::read_to_string(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The entries of a folder, in order.
pub fn entries_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
