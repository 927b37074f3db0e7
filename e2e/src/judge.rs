//! Holds a policy to a table case, natively and as a module.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::admission::Target;
use tidegate_rules::kinds::KnownKind;

use crate::case::{Case, Expect, ExpectedFinding};
use crate::host::{Guest, Native};
use crate::response::Verdict;

/// Fails unless both builds give the same answer, after the same host calls, and it is the expected one.
pub fn judge(case: &Case, module: &dyn Guest) -> Result<()> {
    let native = Native(module.policy().clone());
    let fault = module.settings_fault(&case.settings)?;
    ensure!(fault == native.settings_fault(&case.settings)?, "the builds disagree about the settings");
    ensure!(fault.is_none() == case.expect.settings_valid.unwrap_or(true), "settings: {fault:?}");
    if case.expect.allowed.is_none() {
        return Ok(());
    }

    let cluster = Arc::new(case.cluster.clone());
    let run = |guest: &dyn Guest, request: &Value| {
        let session = guest.session(cluster.clone());
        guest.validate(request, &case.settings, &session).map(|verdict| (verdict, session.exchanges()))
    };
    let (answer, native_answer) = (run(module, &case.request)?, run(&native, &case.request)?);
    ensure!(answer == native_answer, "the module says {answer:#?}, the native build {native_answer:#?}");
    let (verdict, calls) = answer;
    check_words(&case.expect, &verdict)?;
    check_findings(case, &native)?;
    ensure!(
        case.expect.host_calls.is_none_or(|count| count == calls.len()),
        "{} host calls: {calls:#?}",
        calls.len()
    );
    let questions: BTreeSet<_> = calls.iter().map(|call| call.query.to_string()).collect();
    ensure!(questions.len() == calls.len(), "it asks the same question twice: {calls:#?}");
    let acts = !verdict.accepted || verdict.mutated_object.is_some();
    // An audit's request has the Kind in place of the plural.
    let target = Target::of(&case.request);
    let resource = KnownKind::find(target.group, target.resource).map_or(target.resource, |kind| kind.plural);
    let is_sent = native.0.metadata.rules.iter().any(|rule| rule.matches(&Target { resource, ..target }));
    ensure!(is_sent || !acts, "the rules in metadata.yml would not send this request");

    let Some(sent) = case.request.get("object").filter(|_| verdict.accepted) else { return Ok(()) };
    let mut expected = sent.clone();
    case.expect.patch.iter().for_each(|patch| json_patch::merge(&mut expected, patch));
    let difference = json_patch::diff(verdict.mutated_object.as_ref().unwrap_or(sent), &expected);
    ensure!(difference.is_empty(), "the object still needs {difference}");
    if let Some(mutated) = verdict.mutated_object {
        ensure!(native.0.metadata.mutating && mutated != *sent, "it returns an object without cause");
        let mut again = case.request.clone();
        again.as_object_mut().map(|fields| fields.insert("object".to_owned(), mutated));
        ensure!(run(module, &again)?.0.mutated_object.is_none(), "a second pass mutates again");
    }
    Ok(())
}

fn check_findings(case: &Case, native: &Native) -> Result<()> {
    let Some(mut expected) = case.expect.findings.clone() else { return Ok(()) };
    let findings = case.findings(native)?.into_iter();
    let mut found: Vec<_> = findings
        .map(|finding| ExpectedFinding { rule: finding.rule.id.to_owned(), path: finding.path })
        .collect();
    expected.sort();
    found.sort();
    ensure!(found == expected, "the findings are {found:#?}");
    Ok(())
}

fn check_words(expect: &Expect, verdict: &Verdict) -> Result<()> {
    let said = verdict.said();
    let plain = |value: &Value| value.as_str().map_or_else(|| json!(value).to_string(), str::to_owned);
    ensure!(Some(verdict.accepted) == expect.allowed, "{}: {said}", verdict.word());
    ensure!(expect.code.is_none_or(|code| verdict.code == Some(code)), "code {:?}: {said}", verdict.code);
    ensure!(
        expect.warns.is_none_or(|warns| warns != verdict.warnings.is_empty()),
        "warnings: {:?}",
        verdict.warnings
    );
    for field in &expect.fields {
        ensure!(names_field(&said, field), "does not name {field}: {said}");
    }
    let errors = verdict.message.iter().flat_map(|message| message.lines()).filter(|_| expect.only_fields);
    for path in errors.filter_map(|line| Some(line.split_once(": ")?.0)) {
        ensure!(expect.fields.iter().any(|field| names_field(path, field)), "also rejects {path}: {said}");
    }
    for text in expect.mentions.iter().map(plain) {
        ensure!(said.contains(&text), "does not mention {text}: {said}");
    }
    for text in expect.omits.iter().map(plain) {
        ensure!(!said.contains(&text), "reveals {text}: {said}");
    }
    Ok(())
}

/// Whether the text names the field, or a field inside it.
pub fn names_field(text: &str, field: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(field).any(|(start, _)| {
        let before = text.get(..start).unwrap_or_default();
        let after = text.get(start + field.len()..).unwrap_or_default();
        !before.ends_with(|c| is_word(c) || c == '.') && !after.starts_with(is_word)
    })
}
