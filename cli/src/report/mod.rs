//! What a run found, and the formats that it is written in.

mod github;
mod json;
mod junit;
mod located;
mod sarif;
mod snippet;
mod text;
mod waivers;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use tidegate_rules::Severity;
use tidegate_yaml::Position;

pub(crate) use located::Located;
pub(crate) use waivers::Waivers;

use crate::args::Format;
use crate::input::{Object, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Accepted = 0,
    Rejected = 1,
    Failed = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NoticeKind {
    /// Something could not be read or run.
    Failure,
    /// A folder that nobody named could not be rendered. It fails only a strict run.
    Unrendered,
    /// The run may not mean what its reader thinks.
    Warning,
    Info,
}

/// Something about the run itself, not about an object's content.
#[derive(Debug)]
pub(crate) struct Notice {
    pub(crate) kind: NoticeKind,
    pub(crate) file: Option<PathBuf>,
    pub(crate) position: Option<Position>,
    pub(crate) message: String,
}

impl Notice {
    pub(crate) fn general(kind: NoticeKind, message: impl Into<String>) -> Self {
        Self { kind, file: None, position: None, message: message.into() }
    }

    pub(crate) fn about(kind: NoticeKind, file: &Path, message: impl Into<String>) -> Self {
        Self { file: Some(file.to_owned()), ..Self::general(kind, message) }
    }

    pub(crate) fn at(kind: NoticeKind, object: &Object, message: impl Into<String>) -> Self {
        Self::within(kind, &object.source, object.position, &message.into())
    }

    pub(crate) fn unreadable(source: &Source, error: &tidegate_yaml::Error) -> Self {
        match error {
            tidegate_yaml::Error::Syntax { position, message } => {
                Self::within(NoticeKind::Failure, source, *position, message)
            }
            other => Self::about(NoticeKind::Failure, &source.path, other.to_string()),
        }
    }

    fn within(kind: NoticeKind, source: &Source, position: Position, message: &str) -> Self {
        if source.is_rendered {
            Self::about(
                kind,
                &source.path,
                format!("line {} of the rendered output: {message}", position.line),
            )
        } else {
            Self { position: Some(position), ..Self::about(kind, &source.path, message) }
        }
    }

    /// The message, after its place if it has one.
    pub(crate) fn described(&self) -> String {
        match (&self.file, self.position) {
            (Some(file), Some(Position { line, column })) => {
                format!("{}:{line}:{column}: {}", file.display(), self.message)
            }
            (Some(file), None) => format!("{}: {}", file.display(), self.message),
            (None, _) => self.message.clone(),
        }
    }
}

/// How many objects, documents and files went which way.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Counts {
    pub(crate) unmatched: usize,
    pub(crate) unchanged: usize,
    pub(crate) not_kubernetes: usize,
    pub(crate) templates: usize,
    pub(crate) left_to_renderers: usize,
}

#[derive(Default)]
pub(crate) struct Report<'r> {
    /// Each object that a policy was sent, with what was found.
    pub(crate) checked: Vec<(&'r Object, Vec<Located<'r>>)>,
    pub(crate) notices: Vec<Notice>,
    pub(crate) counts: Counts,
    pub(crate) is_strict: bool,
}

impl<'r> Report<'r> {
    fn all(&self) -> impl Iterator<Item = &Located<'r>> {
        self.checked.iter().flat_map(|(_, findings)| findings)
    }

    /// The errors and warnings that count.
    fn findings(&self) -> impl Iterator<Item = &Located<'r>> {
        self.all().filter(|found| found.counts())
    }

    fn waived(&self) -> impl Iterator<Item = &Located<'r>> {
        self.all().filter(|found| found.waiver.is_some())
    }

    /// Each question that files could not answer, once, with how often it came up.
    fn not_checked(&self) -> Vec<(&Located<'r>, usize)> {
        fold(self.all().filter(|found| found.finding.severity == Severity::Note))
    }

    fn count(&self, severity: Severity) -> usize {
        self.findings().filter(|found| found.finding.severity == severity).count()
    }

    fn fails(&self, notice: &Notice) -> bool {
        notice.kind == NoticeKind::Failure || (self.is_strict && notice.kind == NoticeKind::Unrendered)
    }

    fn rejects(&self, found: &Located) -> bool {
        found.counts() && (self.is_strict || found.finding.severity == Severity::Error)
    }

    pub(crate) fn exit(&self) -> Exit {
        let doubts =
            || self.is_strict && self.notices.iter().any(|notice| notice.kind == NoticeKind::Warning);
        if self.notices.iter().any(|notice| self.fails(notice)) {
            Exit::Failed
        } else if self.all().any(|found| self.rejects(found)) || doubts() {
            Exit::Rejected
        } else {
            Exit::Accepted
        }
    }

    pub(crate) fn write(&self, format: Format, is_verbose: bool, out: &mut dyn Write) -> Result<()> {
        match format {
            Format::Text => {
                text::write(self, is_verbose, anstream::AutoStream::choice(&std::io::stdout()), out)?
            }
            Format::Json => writeln!(out, "{:#}", json::report(self))?,
            Format::Sarif => writeln!(out, "{:#}", sarif::log(self))?,
            Format::Junit => junit::write(self, out)?,
            Format::Github => github::write(self, out)?,
        }
        Ok(())
    }

    /// Writes what went wrong to standard error, for a command whose output is something else.
    pub(crate) fn write_aside(&self) -> Result<()> {
        let mut stderr = std::io::stderr();
        Ok(text::write_details(self, false, anstream::AutoStream::choice(&stderr), &mut stderr)?)
    }
}

/// The first of each finding that says the same, in order, with how many there are.
fn fold<'a, 'r>(findings: impl Iterator<Item = &'a Located<'r>>) -> Vec<(&'a Located<'r>, usize)> {
    let mut folded = Vec::new();
    let mut places = std::collections::HashMap::new();
    for found in findings {
        let place = *places.entry((found.finding.rule.id, &found.finding.message)).or_insert(folded.len());
        match folded.get_mut(place) {
            Some((_, count)) => *count += 1,
            None => folded.push((found, 1)),
        }
    }
    folded
}

fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}
