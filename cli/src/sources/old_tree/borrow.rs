//! Gives the old tree what its roots need and Git never had, such as downloaded charts.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;

use crate::common::paths::{canonical, folder_of};
use crate::sources::chart::{self, DEPENDENCIES};
use crate::sources::git;

pub(super) struct Borrower<'p> {
    /// The top of the working tree, which `old` mirrors.
    pub(super) top: &'p Path,
    pub(super) old: &'p Path,
}

impl Borrower<'_> {
    /// Copies today's version of a path that the old tree lacks because Git ignores it.
    pub(super) fn take_if_ignored(&self, old_path: &Path) -> Result<()> {
        let Ok(below) = old_path.strip_prefix(self.old) else { return Ok(()) };
        let today = self.top.join(below);
        if !old_path.exists() && today.exists() && git::is_ignored(&today) {
            self.copy(&today, old_path)?;
        }
        Ok(())
    }

    /// Copies the dependencies that the old charts lack. A chart gets its own before it is copied into another.
    pub(super) fn take_dependencies(&self, old_charts: &[PathBuf]) -> Result<()> {
        let mut pending = old_charts.iter().cloned().collect();
        old_charts.iter().try_for_each(|chart| self.complete(chart, &mut pending))
    }

    /// A download stands in only for the same version, since another would hide what the change does.
    fn complete(&self, old_chart: &Path, pending: &mut HashSet<PathBuf>) -> Result<()> {
        if !pending.remove(old_chart) {
            return Ok(());
        }
        let chart = self.top.join(old_chart.strip_prefix(self.old)?);
        let (today, into) = (chart::dependencies(&chart), old_chart.join(DEPENDENCIES));
        for dependency in chart::dependencies(old_chart) {
            if !dependency.copies_in(old_chart).is_empty() {
                continue;
            }
            let copies = dependency.copies_in(&chart);
            // A folder that holds the chart itself would be copied without end.
            let local = dependency.local_folder(old_chart).map(|folder| canonical(&folder));
            let local = local.filter(|folder| folder.is_dir() && !into.starts_with(folder));
            if let Some(folder) = local.filter(|_| !copies.is_empty()) {
                self.complete(&folder, pending)?;
                self.copy(&folder, &into.join(&dependency.name))?;
            } else if today.contains(&dependency) {
                for copy in copies {
                    self.copy(&copy, &into.join(copy.file_name().unwrap_or_default()))?;
                }
            }
        }
        Ok(())
    }

    /// Writes nothing outside the old tree, wherever a link in it leads.
    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let existing = to.ancestors().find(|above| above.exists() || above.is_symlink());
        if !existing
            .and_then(|above| above.canonicalize().ok())
            .is_some_and(|real| real.starts_with(self.old))
        {
            return Ok(());
        }
        let entries = WalkBuilder::new(from).standard_filters(false).follow_links(true).build().flatten();
        for entry in entries.filter(|entry| entry.path().is_file()) {
            let target: PathBuf = to.iter().chain(entry.path().strip_prefix(from)?).collect();
            fs::create_dir_all(folder_of(&target))?;
            fs::copy(entry.path(), target)
                .with_context(|| format!("cannot copy {}", entry.path().display()))?;
        }
        Ok(())
    }
}
