//! The source line of a finding, without anything that may be a secret.

use tidegate_rules::finding::Printable;

use super::Located;

/// A longer line is minified or generated, and no help to read.
const MAX_LINE_BYTES: usize = 200;
/// Words on a line that may hold a credential outside a Secret, such as a bootstrap token.
const SENSITIVE_WORDS: &[&str] = &["token", "passw", "secret", "content", "authorization"];

/// The line, and the number of characters before the finding's column.
pub(super) fn snippet(found: &Located) -> Option<(String, usize)> {
    let line = found.object.source.line(found.position.line).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let indent = found.position.column.saturating_sub(1).min(line.len());
    if may_hold_a_secret(line, found) {
        let key = found.key.as_deref().map(|key| format!("{}: ", Printable(key))).unwrap_or_default();
        return Some((format!("{:indent$}{key}<hidden>", ""), indent));
    }
    Some((Printable(&line.replace('\t', " ")).to_string(), indent))
}

fn may_hold_a_secret(line: &str, found: &Located) -> bool {
    let is_distribution = found.object.id.kind == "ResourceDistribution";
    // In flow style a line holds more than the field, perhaps even another object.
    let shares_the_line = line.contains(['{', '[', ',']) && (is_distribution || found.object.is_near_secrets);
    let lower_case = line.to_ascii_lowercase();
    (is_distribution && !found.finding.path.starts_with("spec.targets"))
        || shares_the_line
        || SENSITIVE_WORDS.iter().any(|word| lower_case.contains(word))
}
