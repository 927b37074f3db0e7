//! JUnit XML: one test case for each object that was checked, and one for each failure to read.

use std::io::{Result, Write};

use tidegate_rules::finding::Printable;

use super::summary::Report;
use crate::findings::{CheckedObject, PlacedFinding};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let (errors, notes): (Vec<_>, Vec<_>) = report.notices.iter().partition(|notice| report.fails(notice));
    let failures = report
        .checked
        .iter()
        .filter(|checked| checked.findings.iter().any(|found| report.rejects(found)))
        .count();
    let totals = format!(
        r#"name="tidegate" tests="{}" failures="{failures}" errors="{}""#,
        report.checked.len() + errors.len(),
        errors.len()
    );
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>"
    )?;
    for CheckedObject { object, findings } in &report.checked {
        let (file, name) = (escaped(&object.source.path.to_string_lossy()), escaped(&object.id.to_string()));
        writeln!(out, r#"    <testcase classname="{file}" name="{name}" file="{file}">"#)?;
        let (rejections, others): (Vec<_>, Vec<_>) =
            findings.iter().filter(|found| found.waiver.is_none()).partition(|found| report.rejects(found));
        if let Some(first) = rejections.first() {
            let (rule, message) = (first.finding.rule.id, escaped(&first.finding.message));
            writeln!(
                out,
                r#"      <failure type="{rule}" message="{message}">{}</failure>"#,
                lines(&rejections)
            )?;
        }
        if !others.is_empty() {
            writeln!(out, "      <system-out>{}</system-out>", lines(&others))?;
        }
        writeln!(out, "    </testcase>")?;
    }
    for notice in errors {
        let file = escaped(&notice.file.as_deref().map(|file| file.to_string_lossy()).unwrap_or_default());
        writeln!(
            out,
            r#"    <testcase classname="{file}" name="input"><error message="{}"/></testcase>"#,
            escaped(&notice.described())
        )?;
    }
    let notes: Vec<_> = notes.iter().map(|notice| escaped(&notice.described())).collect();
    writeln!(out, "    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>", notes.join("\n"))
}

fn lines(findings: &[&PlacedFinding]) -> String {
    let line = |found: &&PlacedFinding| {
        escaped(&format!("line {}: [{}] {}", found.position.line, found.finding.rule.id, found.finding))
    };
    findings.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// XML cannot hold most control characters, even escaped.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(Printable(text).to_string()).into_owned()
}
