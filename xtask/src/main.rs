//! Builds and runs the modules, and generates the files derived from each policy.

mod dist;
#[cfg(feature = "generate")]
mod generate;
mod metadata;
#[cfg(feature = "generate")]
mod new_policy;
mod push;
#[cfg(feature = "run")]
mod run;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tidegate_catalog::Entry;

#[derive(Parser)]
enum Task {
    /// Build annotated modules into dist/
    Dist {
        /// Only these policies
        policies: Vec<String>,
    },
    /// Show the verdicts on the examples, or the AdmissionResponse to one request
    #[cfg(feature = "run")]
    Run(run::Run),
    /// Build the module that does nothing, for the benchmarks
    Baseline,
    /// Rewrite the files that are derived from each policy
    #[cfg(feature = "generate")]
    Generate,
    /// Start a policy, and add it to the catalog
    #[cfg(feature = "generate")]
    NewPolicy(new_policy::NewPolicy),
    /// Push the modules in dist/ to a registry
    Push(push::Push),
}

fn main() -> ExitCode {
    perform(Task::parse()).inspect_err(|error| eprintln!("error: {error:#}")).map_or(2, |()| 0).into()
}

fn perform(task: Task) -> Result<()> {
    match task {
        Task::Dist { policies } => selected(&policies)?.iter().try_for_each(dist::build),
        #[cfg(feature = "run")]
        Task::Run(run) => run.run(),
        Task::Baseline => dist::build_baseline(),
        #[cfg(feature = "generate")]
        Task::Generate => generate::write(),
        #[cfg(feature = "generate")]
        Task::NewPolicy(policy) => policy.create(),
        Task::Push(push) => push.run(&Entry::all()?),
    }
}

fn selected(names: &[String]) -> Result<Vec<Entry>> {
    Ok(if names.is_empty() { Entry::all() } else { names.iter().map(|name| Entry::named(name)).collect() }?)
}
