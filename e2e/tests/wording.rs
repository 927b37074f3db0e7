//! A snapshot of every finding on every table case, so that a changed message, or a finding too many,
//! is a diff to review. `make snapshots` renews them.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Result;
use expect_test::expect_file;
use libtest_mimic::{Arguments, Trial};
use tidegate_catalog::Entry;
use tidegate_e2e::case::cases_of;
use tidegate_e2e::host::Native;
use tidegate_e2e::in_repository;
use tidegate_rules::finding::Printable;

fn wording(policy: &Native) -> Result<String> {
    let mut text = String::new();
    for case in
        cases_of(&policy.0)?.iter().filter(|case| !case.is_recorded() && case.expect.allowed.is_some())
    {
        let findings = case.findings(policy)?;
        if !findings.is_empty() {
            writeln!(text, "{}", case.name)?;
        }
        for finding in findings {
            writeln!(
                text,
                "  {:?} {} {}",
                finding.severity,
                finding.rule.id,
                Printable(&finding.to_string())
            )?;
        }
    }
    Ok(text)
}

fn main() -> Result<ExitCode> {
    let trials = Entry::all()?.into_iter().map(|policy| {
        Trial::test(policy.name, move || {
            let snapshot = in_repository(format!("policies/{}/tests/wording.snap", policy.name));
            expect_file![snapshot]
                .assert_eq(&wording(&Native(policy)).map_err(|error| format!("{error:#}"))?);
            Ok(())
        })
    });
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}
