//! A finding, with its place in the source.

use anyhow::Result;
use tidegate_rules::finding::Problem;
use tidegate_rules::rule::NOT_CHECKED;
use tidegate_rules::{Document, Finding, Severity};
use tidegate_yaml::Position;

use crate::input::{self, Object, placeholder};
use crate::offline::Admitted;

pub(crate) struct Located<'r> {
    pub(super) policy: &'static str,
    pub(super) finding: Finding,
    pub(super) object: &'r Object,
    pub(super) position: Position,
    /// The key at that position, unless it is a list item.
    pub(super) key: Option<String>,
    /// The reason, if the finding is waived.
    pub(super) waiver: Option<String>,
}

impl<'r> Located<'r> {
    /// Places each finding. One that rests on a value which is filled in later becomes a note.
    pub(crate) fn all(object: &'r Object, admitted: &Admitted) -> Result<Vec<Self>> {
        if admitted.findings.is_empty() {
            return Ok(Vec::new());
        }
        let new = object.parse()?;
        let old = admitted.old.as_deref().map(|old| Document::parse(old.get())).transpose()?;
        let locate = |(policy, finding): &(&'static str, Finding)| {
            let field = object.outline.locate(new.root(), &finding.path);
            let mut finding = finding.clone();
            // Only a rule that compares the two versions can be misled by the old one.
            let was_placeholder = finding.problem == Problem::Forbidden
                && old.as_ref().is_some_and(|old| {
                    placeholder::is_in(object.outline.locate(old.root(), &finding.path).value.text())
                });
            if was_placeholder || is_filled_in_later(&field) || placeholder::is_in(&finding.message) {
                (finding.rule, finding.severity, finding.problem) =
                    (&NOT_CHECKED, Severity::Note, Problem::NotChecked);
                "the field depends on an unresolved `${VAR}` or on SOPS ciphertext"
                    .clone_into(&mut finding.message);
                "pass `--var NAME=VALUE`, or check the decrypted output".clone_into(&mut finding.help);
            } else if finding.rule == &NOT_CHECKED && finding.severity == Severity::Warning {
                finding.severity = Severity::Note;
            } else if finding.problem == Problem::NotFound && finding.severity == Severity::Warning {
                finding.help.push_str("; if it is only in the cluster, pass it with `--context`");
            }
            Self {
                policy,
                finding,
                object,
                position: field.position,
                key: field.key.map(str::to_owned),
                waiver: None,
            }
        };
        Ok(admitted.findings.iter().map(locate).collect())
    }

    /// Whether it is an error or a warning that nobody has waived.
    pub(super) fn counts(&self) -> bool {
        self.waiver.is_none() && self.finding.severity != Severity::Note
    }

    /// One line that stands without the source beside it.
    pub(super) fn sentence(&self) -> String {
        let line = self.position.line;
        let rendered = if self.object.source.is_rendered {
            format!(" (line {line} of the rendered output)")
        } else {
            String::new()
        };
        format!("{}{rendered}: {}", self.object.id, self.finding)
    }

    /// Where to pin it in a repository. Rendered output has no line there.
    pub(super) fn position_in_file(&self) -> Position {
        if self.object.source.is_rendered { Position { line: 1, column: 1 } } else { self.position }
    }
}

fn is_filled_in_later(field: &input::Located) -> bool {
    placeholder::is_in(field.value.text())
        || (field.is_exact
            && (field.key.is_some_and(placeholder::is_in) || placeholder::is_below(field.value)))
}
