//! Fills the table of policies in the repository's README.

use std::fs;

use anyhow::{Context, Result};
use tidegate_catalog::Entry;
use tidegate_harness::files::in_repository;

use super::markdown::{table, with_section};

pub(crate) fn filled(policies: &[Entry]) -> Result<String> {
    let page = fs::read_to_string(in_repository("README.md")).context("cannot read README.md")?;
    let add_ons = policies.chunk_by(|one, next| one.deployment.add_on == next.deployment.add_on);
    let rows = add_ons.flat_map(|policies| policies.iter().enumerate()).map(|(index, policy)| {
        let add_on = if index == 0 { policy.annotation("io.kubewarden.policy.category") } else { "" };
        let opt_in = if policy.deployment.opt_in { ". Opt-in" } else { "" };
        [
            add_on.to_owned(),
            format!("[`{0}`](policies/{0}/README.md)", policy.name),
            format!("{}{opt_in}", policy.description()),
        ]
    });
    with_section(&page, "policies", &table(["Add-on", "Policy", "Job"], rows)).context("README.md")
}
