//! The report for programs. Fields may be added, but never removed or renamed.

use serde_json::{Value, json};
use tidegate_rules::Severity;

use super::summary::{Repeated, Report, severity_word};
use crate::common::Notice;
use crate::findings::PlacedFinding;

pub(super) fn report(report: &Report) -> Value {
    let not_checked = report
        .not_checked()
        .into_iter()
        .map(|Repeated { first, count }| with(finding(first), "count", json!(count)));
    let waived = report.waived().map(|found| with(finding(found), "reason", json!(found.waiver)));
    let totals = [
        ("checked", report.checked.len()),
        ("errors", report.count(Severity::Error)),
        ("warnings", report.count(Severity::Warning)),
    ];
    json!({
        "findings": report.findings().map(finding).collect::<Value>(),
        "notChecked": not_checked.collect::<Value>(),
        "waived": waived.collect::<Value>(),
        "notices": report.notices.iter().map(notice).collect::<Value>(),
        "summary": totals.into_iter().fold(json!(report.counts), |summary, (key, count)| with(summary, key, json!(count))),
    })
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object.as_object_mut().map(|members| members.insert(key.to_owned(), value));
    object
}

fn finding(PlacedFinding { policy, finding, object, position, .. }: &PlacedFinding) -> Value {
    json!({
        "policy": policy,
        "rule": finding.rule.id,
        "severity": severity_word(finding.severity),
        "path": finding.path,
        "message": finding.message,
        "help": finding.help,
        "file": object.source.path.to_string_lossy(),
        "line": position.line,
        "column": position.column,
        "rendered": object.source.is_rendered,
        "object": {"apiVersion": object.api_version, "kind": object.id.kind, "namespace": object.id.namespace, "name": object.id.name},
    })
}

fn notice(notice: &Notice) -> Value {
    json!({
        "kind": notice.kind,
        "message": notice.message,
        "file": notice.file.as_ref().map(|file| file.to_string_lossy()),
        "line": notice.position.map(|position| position.line),
        "column": notice.position.map(|position| position.column),
    })
}
