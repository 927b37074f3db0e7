//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tidegate_yaml::Position;

use super::summary::{Exit, Report, severity_word};
use crate::common::NoticeKind;
use crate::findings::PlacedFinding;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(report: &Report) -> Value {
    let reported = || report.findings().chain(report.waived());
    let rules: BTreeMap<_, _> =
        reported().map(|found| (found.finding.rule.id, found.finding.rule.summary)).collect();
    let notices = report.notices.iter().map(|notice| {
        let level = if report.fails(notice) {
            "error"
        } else if notice.kind == NoticeKind::Info {
            "note"
        } else {
            "warning"
        };
        json!({"level": level, "message": message(&notice.described())})
    });
    let not_checked = report
        .not_checked()
        .into_iter()
        .map(|repeated| json!({"level": "note", "message": message(&repeated.first.sentence())}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "tidegate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|(id, summary)| json!({"id": id, "shortDescription": {"text": summary}})).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.exit() != Exit::Failed,
                "toolExecutionNotifications": notices.chain(not_checked).collect::<Value>(),
            }],
            "results": reported().map(result).collect::<Value>(),
        }],
    })
}

/// SARIF reads `[text](target)` as a link, and user text must stay text.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn result(found: &PlacedFinding) -> Value {
    let Position { line, column } = found.position_in_file();
    json!({
        "ruleId": found.finding.rule.id,
        "level": severity_word(found.finding.severity),
        "message": message(&found.sentence()),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&found.object.source.path)},
            "region": {"startLine": line, "startColumn": column},
        }}],
        "suppressions": found.waiver.iter().map(|reason| json!({"kind": "external", "justification": reason})).collect::<Value>(),
    })
}

fn uri(path: &Path) -> String {
    let slashed = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!(
        "{}{}",
        if path.is_absolute() { "file://" } else { "" },
        utf8_percent_encode(&slashed, NOT_IN_A_PATH)
    )
}
