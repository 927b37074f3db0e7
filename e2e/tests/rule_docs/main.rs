//! Runs the example in each rule's docs, so that every rule fires somewhere and no example can rot.

mod excerpt;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use tidegate_catalog::Entry;
use tidegate_e2e::host::Native;
use tidegate_rules::{RuleDoc, Severity};

use excerpt::Excerpt;

fn check(doc: &RuleDoc, policies: &[Entry]) -> Result<()> {
    ensure!(doc.rule.summary.ends_with('.'), "the first line must be a whole sentence");
    ensure!(!doc.reason.is_empty(), "the docs do not say why the rule matters");
    let is_marked = |line: &str| line.starts_with([' ', '-', '+']);
    ensure!(doc.example.lines().all(is_marked), "each line of the diff starts with a space, `-` or `+`");
    let (bad, repaired) = (Excerpt::parse(&doc.bad_example())?, Excerpt::parse(&doc.repaired_example())?);

    let mut said = Vec::new();
    for policy in policies {
        let (Some(bad), Some(repaired)) = (bad.sent_to(policy)?, repaired.sent_to(policy)?) else { continue };
        let native = Native(policy.clone());
        let findings = bad.findings(&native)?;
        if findings.iter().any(|finding| finding.rule == doc.rule) {
            for finding in repaired.findings(&native)? {
                let is_fault = finding.rule == doc.rule || finding.severity == Severity::Error;
                ensure!(!is_fault, "{} finds {} in the repair: {finding}", policy.name, finding.rule.id);
            }
            return Ok(());
        }
        said.extend(findings.iter().map(ToString::to_string));
    }
    anyhow::bail!("no policy reports it on the bad example; they say {said:#?}")
}

fn main() -> Result<ExitCode> {
    let mut rules = BTreeMap::new();
    for policy in Entry::all()? {
        for doc in policy.docs() {
            rules.entry(doc.rule.id).or_insert((doc, Vec::new())).1.push(policy.clone());
        }
    }
    let trials = rules.into_iter().map(|(id, (doc, policies))| {
        Trial::test(id, move || check(&doc, &policies).map_err(|error| format!("{error:#}").into()))
    });
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}
