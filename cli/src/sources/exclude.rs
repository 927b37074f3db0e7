//! `--exclude`.

use std::path::Path;

use anyhow::Result;
use globset::{Glob, GlobSet};

use crate::common::paths::without_dot_prefix;

#[derive(Clone)]
pub(super) struct Exclusions(GlobSet);

impl Exclusions {
    pub(super) fn new(patterns: &[Glob]) -> Result<Self> {
        Ok(Self(GlobSet::new(patterns)?))
    }

    /// A pattern may match the path as shown, the path below the named folder, a folder on either,
    /// or one name below the named folder.
    pub(super) fn cover(&self, path: &Path, named: &Path) -> bool {
        let below = path.strip_prefix(named).unwrap_or(path);
        let matches = |path: &Path| {
            !path.as_os_str().is_empty() && (self.0.is_match(path) || self.0.is_match(path.join("")))
        };
        !self.0.is_empty()
            && (without_dot_prefix(path).ancestors().chain(below.ancestors()).any(matches)
                || below.iter().map(Path::new).any(matches))
    }
}
