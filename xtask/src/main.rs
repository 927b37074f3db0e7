//! Builds the modules and generates the files derived from each policy.

mod artifacthub;
mod chart;
mod dist;
mod generate;
mod manifest;
mod metadata;
mod push;
mod questions;
mod readme;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use tidegate_catalog::Entry;

#[derive(Parser)]
enum Task {
    /// Build annotated modules into dist/
    Dist {
        /// Only these policies
        policies: Vec<String>,
    },
    /// Build the module that does nothing, for the benchmarks
    Baseline,
    /// Rewrite the files that are derived from each policy
    Generate,
    /// Push the modules in dist/ to a registry
    Push(push::Push),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Dist { policies } => selected(&policies)?.iter().try_for_each(dist::build),
        Task::Baseline => dist::build_baseline(),
        Task::Generate => generate::write(),
        Task::Push(push) => push.run(&Entry::all()?),
    }
}

fn selected(names: &[String]) -> Result<Vec<Entry>> {
    Ok(if names.is_empty() { Entry::all() } else { names.iter().map(|name| Entry::named(name)).collect() }?)
}

/// A path in the repository.
fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path.as_ref())
}
