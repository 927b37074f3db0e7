//! `make run`: the built modules' verdicts on the examples, or on one request.

mod interpreter;
mod kwctl;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_harness::example::Example;
use tidegate_harness::files::{read_document, read_documents};
use tidegate_harness::guest::Guest;
use tidegate_harness::manifests::Manifests;
use tidegate_harness::programs::is_installed;
use tidegate_harness::response::Verdict;

use interpreter::Interpreted;
use kwctl::Kwctl;

#[derive(Args)]
pub(crate) struct Run {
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
}

impl Run {
    pub(crate) fn run(&self) -> Result<()> {
        let runtime = Runtime::best();
        match (&self.policy, &self.request) {
            (Some(name), Some(request)) => show_response(&runtime, &Entry::named(name)?, self.read(request)?),
            (Some(name), None) => show_examples(&runtime, &Entry::named(name)?),
            (None, _) => Entry::all()?.iter().try_for_each(|policy| show_examples(&runtime, policy)),
        }
    }

    fn read(&self, request: &Path) -> Result<Example> {
        let review: Value = read_document(request)?;
        let objects = self.cluster.as_deref().map(read_documents).transpose()?;
        Ok(Example {
            folder: request.with_file_name(""),
            request: review.get("request").unwrap_or(&review).clone(),
            settings: self.settings.as_deref().map(read_document).transpose()?.unwrap_or_else(|| json!({})),
            cluster: Arc::new(Manifests::of(objects.unwrap_or_default())),
        })
    }
}

enum Runtime {
    Kwctl(Kwctl),
    Interpreter,
}

impl Runtime {
    /// Kubewarden's own command line if it can be used, and otherwise the interpreter.
    fn best() -> Self {
        match is_installed("kwctl").then(Kwctl::new) {
            Some(Ok(kwctl)) => {
                eprintln!("Running the modules with kwctl.");
                Self::Kwctl(kwctl)
            }
            Some(Err(error)) => {
                eprintln!("Running the modules in an interpreter, since kwctl cannot be set up: {error:#}");
                Self::Interpreter
            }
            None => Self::Interpreter,
        }
    }

    fn verdicts(&self, policy: &Entry, examples: &[Example]) -> Result<Vec<Verdict>> {
        let module = Interpreted::built(policy)?;
        let verdict = |example: &Example| match (module.settings_fault(&example.settings)?, self) {
            (Some(fault), _) => bail!("the settings are not valid: {fault}"),
            (None, Self::Kwctl(kwctl)) => kwctl.verdict(&module, example),
            (None, Self::Interpreter) => example.verdict(&module),
        };
        examples.iter().map(verdict).collect()
    }
}

fn show_response(runtime: &Runtime, policy: &Entry, example: Example) -> Result<()> {
    let request = example.request.clone();
    for verdict in runtime.verdicts(policy, &[example])? {
        writeln!(stdout(), "{:#}", verdict.admission_response(&request)?)?;
        let patch = verdict.patch(&request);
        if !patch.is_empty() {
            eprintln!("The patch, decoded:\n{patch:#}");
        }
    }
    Ok(())
}

fn show_examples(runtime: &Runtime, policy: &Entry) -> Result<()> {
    let mut out = stdout();
    let examples = Example::all_of(policy)?;
    writeln!(out, "\n{}", policy.name)?;
    for (example, verdict) in examples.iter().zip(runtime.verdicts(policy, &examples)?) {
        writeln!(out, "  {:9}examples/{}", verdict.word(), example.name())?;
        let errors =
            verdict.message.iter().flat_map(|text| text.lines()).map(|line| format!("error: {line}"));
        let warnings = verdict.warnings.iter().map(|line| format!("warning: {line}"));
        let edits = verdict.patch(&example.request).0.into_iter().map(|edit| format!("patch: {edit}"));
        errors.chain(warnings).chain(edits).try_for_each(|line| writeln!(out, "{:11}{line}", ""))?;
    }
    Ok(())
}
