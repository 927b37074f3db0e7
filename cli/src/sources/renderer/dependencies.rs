//! Downloads a chart's dependencies, in the versions that `Chart.lock` pins.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use super::program::{folder_argument, run, safe_summary, shell_quoted};
use super::unrendered::{Cause, Unrendered};
use crate::common::text::first_document;
use crate::sources::chart;

pub(super) fn download(folder: &Path) -> Result<(), Unrendered> {
    let (list, cache) = repositories_of(folder).map_err(|error| {
        Cause::NoRenderer.because(format!("cannot list its repositories for helm: {error}"))
    })?;
    let args = [
        "build".into(),
        folder_argument(folder),
        "--repository-config".into(),
        list.path().into(),
        "--repository-cache".into(),
        cache.path().into(),
    ];
    let explain = |stderr: &str| {
        if stderr.contains("is out of sync") {
            let repair = format!("run `helm dependency update {}`", shell_quoted(folder));
            Cause::Broken.because(format!("its lock file does not match its dependencies; {repair}"))
        } else {
            Cause::Elsewhere.because(format!("a download failed: {}", safe_summary(stderr)))
        }
    };
    run(["helm", "dependency"], &args, true)
        .map(drop)
        .map_err(|failed| failed.explained("there is no helm on PATH", explain))
}

/// Helm follows a lock file only to repositories that are on its list. So it gets a list of the chart's
/// own, in which those that the user has added keep their credentials, and an empty cache to go with it.
fn repositories_of(folder: &Path) -> Result<(NamedTempFile, TempDir)> {
    let users_file = run(["helm", "env"], &["HELM_REPOSITORY_CONFIG".into()], true).unwrap_or_default();
    let users = first_document(Path::new(users_file.trim_end()));
    let users = users.get("repositories").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let entry = |(index, repository): (usize, &String)| {
        let alias = repository.strip_prefix('@').or(repository.strip_prefix("alias:"));
        let is_it = |known: &&Value| {
            let text = |key| known.get(key).and_then(Value::as_str).unwrap_or_default();
            Some(text("name")) == alias
                || text("url").trim_end_matches('/') == repository.trim_end_matches('/')
        };
        let added = || {
            repository
                .starts_with("http")
                .then(|| json!({"name": format!("tidegate-{index}"), "url": repository}))
        };
        users.iter().find(is_it).cloned().or_else(added)
    };
    let wanted: BTreeSet<_> =
        chart::dependencies(folder).into_iter().map(|dependency| dependency.repository).collect();
    let list = NamedTempFile::new()?;
    serde_json::to_writer(
        &list,
        &json!({"repositories": wanted.iter().enumerate().filter_map(entry).collect::<Value>()}),
    )?;
    Ok((list, TempDir::new()?))
}
