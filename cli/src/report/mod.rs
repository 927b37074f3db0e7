//! The last stage: sums a run up, and writes it in each format. It decides nothing about a finding.

pub(crate) mod escape;
mod fingerprint;
mod github;
mod json;
mod junit;
mod markdown;
mod region;
mod sarif;
mod secrets;
mod snippet;
mod standing;
mod summary;
mod text;

use std::io::Write;

use anyhow::Result;

pub(crate) use standing::Standing;
pub(crate) use summary::{Counts, Exit, Report};

use crate::args::Format;

impl Report<'_> {
    pub(crate) fn write(&self, format: Format, is_verbose: bool, out: &mut dyn Write) -> Result<()> {
        match format {
            Format::Text => {
                text::write(self, is_verbose, anstream::AutoStream::choice(&std::io::stdout()), out)?
            }
            Format::Json => writeln!(out, "{}", escape::json(&json::text(self)?))?,
            Format::Sarif => writeln!(out, "{}", escape::json(&format!("{:#}", sarif::log(self)?)))?,
            Format::Junit => junit::write(self, out)?,
            Format::Github => github::write(self, out)?,
            Format::Markdown => markdown::write(self, out)?,
        }
        Ok(())
    }

    /// Writes what went wrong to standard error, for a command whose output is something else.
    pub(crate) fn write_to_stderr(&self) -> Result<()> {
        let mut stderr = std::io::stderr();
        Ok(text::write_details(self, false, anstream::AutoStream::choice(&stderr), &mut stderr)?)
    }
}
