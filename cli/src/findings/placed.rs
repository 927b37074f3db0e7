//! A finding, with its place in the source.

use anyhow::Result;
use tidegate_rules::finding::Problem;
use tidegate_rules::rule::NOT_CHECKED;
use tidegate_rules::{Finding, Severity};
use tidegate_yaml::Position;

use super::mistyped_keys::MistypedKeys;
use crate::judgement::{Admitted, PolicyFinding};
use crate::objects::Object;

/// An object that a policy was sent, with what was found.
pub(crate) struct CheckedObject<'r> {
    pub(crate) object: &'r Object,
    pub(crate) findings: Vec<PlacedFinding<'r>>,
}

pub(crate) struct PlacedFinding<'r> {
    pub(crate) policy: &'static str,
    pub(crate) finding: Finding,
    /// What the policy said, if the finding now has words that other objects share.
    pub(crate) detail: Option<String>,
    pub(crate) object: &'r Object,
    /// Where its field is or, if that is absent, the nearest field above.
    pub(crate) position: Position,
    /// The key at that position, unless it is a list item.
    pub(crate) key: Option<String>,
    /// The reason, if the finding is waived.
    pub(crate) waiver: Option<String>,
    /// Whether only changes are judged, and the base has this finding too.
    pub(crate) is_in_base: bool,
}

impl<'r> CheckedObject<'r> {
    pub(crate) fn new(object: &'r Object, admitted: Admitted) -> Result<Self> {
        if admitted.findings.is_empty() {
            return Ok(Self { object, findings: Vec::new() });
        }
        let new = object.parse()?;
        let mistyped_keys = MistypedKeys::of(&object.id, new.root());
        let place = |PolicyFinding { policy, mut finding, detail, is_in_base }| {
            let field = object.outline.locate(new.root(), finding.steps());
            adapt_to_files(&mut finding);
            let key = field.key.map(str::to_owned);
            let mut found = PlacedFinding {
                policy,
                finding,
                detail,
                object,
                position: field.position,
                key,
                waiver: None,
                is_in_base,
            };
            found.hide_values_in(&mistyped_keys);
            found
        };
        Ok(Self { object, findings: admitted.findings.into_iter().map(place).collect() })
    }
}

/// Policies word their warnings for a cluster, which knows more than files do.
fn adapt_to_files(finding: &mut Finding) {
    if finding.severity != Severity::Warning {
        return;
    }
    if finding.rule == &NOT_CHECKED {
        finding.severity = Severity::Note;
    } else if finding.problem == Problem::NotFound {
        finding.help.push_str("; if it is only in the cluster, pass it with `--context`");
    }
}

impl PlacedFinding<'_> {
    fn hide_values_in(&mut self, keys: &MistypedKeys) {
        let Finding { path, message, help, .. } = &mut self.finding;
        let texts = [path, message, help].into_iter().chain(&mut self.detail).chain(&mut self.key);
        texts.for_each(|text| keys.hide_in(text));
    }

    /// Whether it is an error or a warning that nobody has waived.
    pub(crate) fn counts(&self) -> bool {
        self.waiver.is_none() && self.finding.severity != Severity::Note
    }

    /// The finding in one line, for a format that shows no source beside it.
    pub(crate) fn sentence(&self) -> String {
        let line = self.position.line;
        let rendered = if self.object.source.is_rendered {
            format!(" (line {line} of the rendered output)")
        } else {
            String::new()
        };
        format!("{}{rendered}: {}", self.object.id, self.finding)
    }

    /// Where to pin it in a repository. Rendered output has no line there.
    pub(crate) fn position_in_file(&self) -> Position {
        if self.object.source.is_rendered { Position { line: 1, column: 1 } } else { self.position }
    }
}
