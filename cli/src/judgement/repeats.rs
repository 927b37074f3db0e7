//! Makes one finding of each fault, however many policies and requests found it.

use std::collections::HashSet;
use std::hash::Hash;

use tidegate_rules::{Finding, Severity};

/// A finding, and the name of the policy that made it.
pub(crate) struct PolicyFinding {
    pub(crate) policy: &'static str,
    pub(crate) finding: Finding,
    /// What the policy said, if the finding now has words that other objects share.
    pub(crate) detail: Option<String>,
    /// Whether only changes are judged, and the base has this finding too.
    pub(crate) is_in_base: bool,
}

impl PolicyFinding {
    pub(super) fn new(policy: &'static str, finding: Finding) -> Self {
        Self { policy, finding, detail: None, is_in_base: false }
    }
}

/// Of the findings that say the same, keeps the first of the most severe.
pub(super) fn drop_repeats(findings: &mut Vec<PolicyFinding>) {
    drop_warnings_of_errors(findings, wording);
    let mut seen = HashSet::new();
    findings.retain(|found| seen.insert(wording(found)));
}

/// An UPDATE warns, in other words, of a stored fault that a CREATE rejects.
pub(super) fn drop_lenient_repeats(findings: &mut Vec<PolicyFinding>) {
    drop_warnings_of_errors(findings, |found| (found.finding.rule.id, found.finding.path.clone()));
}

fn wording(PolicyFinding { finding, detail, .. }: &PolicyFinding) -> (&'static str, String, String) {
    (finding.rule.id, finding.path.clone(), detail.as_ref().unwrap_or(&finding.message).clone())
}

fn drop_warnings_of_errors<K: Eq + Hash>(
    findings: &mut Vec<PolicyFinding>,
    key: impl Fn(&PolicyFinding) -> K,
) {
    let is_error = |found: &PolicyFinding| found.finding.severity == Severity::Error;
    let rejected: HashSet<_> = findings.iter().filter(|found| is_error(found)).map(&key).collect();
    findings.retain(|found| is_error(found) || !rejected.contains(&key(found)));
}
