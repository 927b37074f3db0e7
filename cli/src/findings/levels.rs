//! How much each finding counts, by the team's choice and by whether it is new.

use std::collections::BTreeMap;

use tidegate_rules::Severity;

use super::placed::CheckedObject;
use crate::config::Level;

impl CheckedObject<'_> {
    /// A rule that is off still runs, so that the report can say what it would have found.
    pub(crate) fn weigh(&mut self, levels: &BTreeMap<String, Level>) {
        for found in self.findings.iter_mut().filter(|found| found.finding.severity != Severity::Note) {
            match levels.get(found.finding.rule.id) {
                Some(Level::Error) => found.finding.severity = Severity::Error,
                Some(Level::Warning) => found.finding.severity = Severity::Warning,
                Some(Level::Off) => found.waiver = Some("the rule is off in .tidegate.yaml".to_owned()),
                None => {}
            }
            if found.is_in_base {
                found.finding.severity = Severity::Warning;
                found.finding.help.push_str("; the base has this fault too, so it does not fail the run");
            }
        }
    }
}
