//! The report for programs. Fields may be added, but never removed or renamed.

use serde_json::{Value, json};
use tidegate_rules::Severity;

use super::summary::{Repeated, Report, severity_word};
use crate::common::Notice;
use crate::findings::PlacedFinding;
use crate::objects::Object;

pub(super) fn report(report: &Report) -> Value {
    let not_checked = report.not_checked();
    let waived = report.waived().map(|found| with(finding(found), "reason", json!(found.waiver)));
    let totals = [
        ("checked", report.checked.len()),
        ("errors", report.count(Severity::Error)),
        ("warnings", report.count(Severity::Warning)),
    ];
    json!({
        "findings": report.findings().map(finding).collect::<Value>(),
        "notChecked": not_checked.iter().map(question).collect::<Value>(),
        "waived": waived.collect::<Value>(),
        "notices": report.notices.iter().map(notice).collect::<Value>(),
        "summary": totals.into_iter().fold(json!(report.counts), |summary, (key, count)| with(summary, key, json!(count))),
    })
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object.as_object_mut().map(|members| members.insert(key.to_owned(), value));
    object
}

fn question(question: &Repeated) -> Value {
    let place = |found: &PlacedFinding| {
        json!({
            "file": found.object.source.path.to_string_lossy(),
            "line": found.position.line,
            "object": identity(found.object),
            "path": found.finding.path,
            "detail": found.detail,
        })
    };
    let counted = with(finding(question.first), "count", json!(question.count()));
    with(counted, "places", question.each().map(place).collect())
}

fn identity(Object { api_version, id, .. }: &Object) -> Value {
    json!({"apiVersion": api_version, "kind": id.kind, "namespace": id.namespace, "name": id.name})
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
        "object": identity(object),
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
