//! Runs built modules on AdmissionReviews, for `make run`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Write, stdin, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use rayon::prelude::*;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_e2e::case::Case;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::{Guest, Module};
use tidegate_e2e::judge::judge;
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::{read_document, read_documents};

const SHOWN_DISAGREEMENTS: usize = 20;

#[derive(Parser)]
enum Task {
    /// Show the verdicts on the examples, or the AdmissionResponse to one request
    Run {
        /// Only this policy
        policy: Option<String>,
        /// An AdmissionReview or a bare AdmissionRequest
        #[arg(long, requires = "policy")]
        request: Option<PathBuf>,
        /// The policy's settings, as YAML or JSON
        #[arg(long, requires = "request")]
        settings: Option<PathBuf>,
        /// Manifests that answer the policy's lookups
        #[arg(long, requires = "request")]
        cluster: Option<PathBuf>,
    },
    /// Rewrite each example's request.json and replay.yml
    Generate,
    /// Hold a module to an oracle's cases, one JSON line each on standard input
    Compare { policy: String },
}

fn main() -> std::process::ExitCode {
    let done = match Task::parse() {
        Task::Run { policy: Some(policy), request: Some(request), settings, cluster } => {
            run_one(&policy, &request, settings.as_deref(), cluster.as_deref())
        }
        Task::Run { policy, .. } => run_examples(policy.as_deref()),
        Task::Generate => generate(),
        Task::Compare { policy } => compare(&policy),
    };
    done.inspect_err(|error| eprintln!("error: {error:#}")).map_or(2, |()| 0).into()
}

fn run_one(policy: &str, request: &Path, settings: Option<&Path>, cluster: Option<&Path>) -> Result<()> {
    let module = Module::built(&Entry::named(policy)?)?;
    let review: Value = read_document(request)?;
    let request = review.get("request").unwrap_or(&review);
    let settings = settings.map(read_document).transpose()?.unwrap_or_else(|| json!({}));
    if let Some(fault) = module.settings_fault(&settings)? {
        bail!("the settings are not valid: {fault}");
    }
    let cluster = Manifests::of(cluster.map(read_documents).transpose()?.unwrap_or_default());
    let verdict = module.validate(request, &settings, &module.session(Arc::new(cluster)))?;
    writeln!(stdout(), "{:#}", verdict.admission_response(request)?)?;
    let patch = verdict.patch(request);
    if !patch.is_empty() {
        eprintln!("The patch, decoded:\n{patch:#}");
    }
    Ok(())
}

fn run_examples(only: Option<&str>) -> Result<()> {
    let mut out = stdout();
    for policy in only.map_or_else(Entry::all, |name| Entry::named(name).map(|policy| vec![policy]))? {
        let module = Module::built(&policy)?;
        writeln!(out, "\n{}", policy.name)?;
        for example in Example::all_of(&policy)? {
            let verdict = example.verdict(&module)?;
            writeln!(out, "  {:9}examples/{}", verdict.word(), example.name())?;
            let errors = verdict
                .message
                .iter()
                .flat_map(|message| message.lines())
                .map(|line| format!("error: {line}"));
            let warnings = verdict.warnings.iter().map(|line| format!("warning: {line}"));
            let edits = verdict.patch(&example.request).0.into_iter().map(|edit| format!("patch: {edit}"));
            errors.chain(warnings).chain(edits).try_for_each(|line| writeln!(out, "{:11}{line}", ""))?;
        }
    }
    Ok(())
}

fn compare(policy: &str) -> Result<()> {
    let module = Module::built(&Entry::named(policy)?)?;
    let cases = stdin().lines().map(|line| Case::of_line("oracle", &line?)).collect::<Result<Vec<_>>>()?;
    let disagreement =
        |case: &Case| judge(case, &module).err().map(|fault| format!("{}: {fault:#}", case.name));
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

fn generate() -> Result<()> {
    for policy in Entry::all()? {
        for example in Example::all_of(&policy)? {
            for (path, content) in example.generated(&policy)? {
                match content {
                    Some(content) => fs::write(path, content)?,
                    None if path.exists() => fs::remove_file(path)?,
                    None => {}
                }
            }
        }
    }
    Ok(())
}
