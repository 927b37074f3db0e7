//! Holds a built module to an oracle's cases, for `make oracles`.

use std::collections::BTreeMap;
use std::io::{Write, stdin, stdout};

use anyhow::{Result, ensure};
use clap::Parser;
use rayon::prelude::*;
use tidegate_catalog::Entry;
use tidegate_e2e::case::Case;
use tidegate_e2e::host::under_test;
use tidegate_e2e::judge::judge;

const SHOWN_DISAGREEMENTS: usize = 20;

#[derive(Parser)]
enum Task {
    /// Hold a module to an oracle's cases, one JSON line each on standard input
    Compare { policy: String },
}

fn main() -> std::process::ExitCode {
    let Task::Compare { policy } = Task::parse();
    compare(&policy).inspect_err(|error| eprintln!("error: {error:#}")).map_or(2, |()| 0).into()
}

fn compare(policy: &str) -> Result<()> {
    let module = under_test(&Entry::named(policy)?)?;
    let cases = stdin().lines().map(|line| Case::of_line("oracle", &line?)).collect::<Result<Vec<_>>>()?;
    let disagreement =
        |case: &Case| judge(case, &*module).err().map(|fault| format!("{}: {fault:#}", case.name));
    let disagreements: Vec<_> = cases.par_iter().filter_map(disagreement).collect();
    let mut deviations = BTreeMap::new();
    for reason in cases.iter().filter_map(|case| case.deviation.as_ref()) {
        *deviations.entry(reason).or_insert(0) += 1;
    }

    let mut out = stdout();
    disagreements.iter().take(SHOWN_DISAGREEMENTS).try_for_each(|line| writeln!(out, "{line}"))?;
    let accepted = cases.iter().filter(|case| case.expect.allowed == Some(true)).count();
    writeln!(
        out,
        "{policy}: {} inputs, {accepted} accepted, {} unexplained",
        cases.len(),
        disagreements.len()
    )?;
    deviations.iter().try_for_each(|(reason, count)| writeln!(out, "  {count:5} deviate: {reason}"))?;
    ensure!(!cases.is_empty() && disagreements.is_empty(), "{policy} does not agree with upstream");
    Ok(())
}
