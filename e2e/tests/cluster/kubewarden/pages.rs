//! The `sh` commands of the operator's pages, run as they are written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tidegate_e2e::in_repository;
use tidegate_e2e::programs::feed;

use crate::{Stage, built};

const PAGES: [&str; 3] = ["installing", "auditing", "monitor-to-protect"];
const MANIFESTS: &str = "policies/rollout-ingress/examples/accepted-nginx-canary/manifest.yaml";
/// The commands run in the scratch folder, which gets the files that they write. Only `make` needs the repository.
const PRELUDE: &str = r#"set -euo pipefail; make() { command make --directory "$REPOSITORY" "$@"; }"#;

/// One line of an `sh` block.
#[derive(Debug)]
pub(super) struct Step {
    pub(super) heading: String,
    pub(super) line: String,
}

/// Every step of the pages, in their order.
pub(super) fn steps() -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for page in PAGES {
        let text = std::fs::read_to_string(in_repository(format!("docs/{page}.md")))?;
        let (mut heading, mut language) = ("", None);
        for line in text.lines().map(str::trim) {
            match (line.strip_prefix("```"), language) {
                (Some(opened), None) => language = Some(opened),
                (Some(_), Some(_)) => language = None,
                (None, None) if line.starts_with('#') => heading = line.trim_start_matches(['#', ' ']),
                (None, Some("sh")) => steps.push(Step { heading: heading.to_owned(), line: line.to_owned() }),
                (None, _) => {}
            }
        }
    }
    Ok(steps)
}

/// Runs a command line with its placeholders replaced, and gives its output.
pub(super) fn run(Stage { scratch, registry, .. }: &Stage, line: &str) -> Result<String> {
    let line = line
        .replace("ghcr.io/you/tidegate", &registry.prefix)
        // Only under this name does `oras login` do without TLS.
        .replace("ghcr.io", &registry.host.replace("127.0.0.1", "localhost"))
        .replace("your-manifests", &in_repository(MANIFESTS).display().to_string());
    if !scratch.path("charts").exists() {
        std::os::unix::fs::symlink(in_repository("charts"), scratch.path("charts"))?;
    }
    let tidegate = PathBuf::from(built("tidegate")?);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = tidegate.parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&path));

    let mut shell = scratch.command("bash -c");
    shell.arg(format!("{PRELUDE}\n{line}")).env("PATH", std::env::join_paths(path)?);
    // The page offers these two for `make push`.
    shell.env("REPOSITORY", in_repository(".")).env("PLAIN_HTTP", "1").env("KEY", scratch.path("cosign.key"));
    // The scratch folder is the home, but Rust's toolchain is in the user's.
    for (variable, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        if std::env::var_os(variable).is_none() {
            shell.env(variable, std::env::home_dir().unwrap_or_default().join(folder));
        }
    }
    let typed = if line.starts_with("oras login") { "anyone\nanything\n" } else { "" };
    feed(&mut shell, typed)?.output().context(line)
}
