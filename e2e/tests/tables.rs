//! Every table case and example of every policy, each as a test of its own.

use std::fs;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::{Arguments, Trial};
use tidegate_catalog::Entry;
use tidegate_e2e::case::cases_of;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::{Guest, under_test};
use tidegate_e2e::judge::judge;

/// A module that is compiled when a test first needs it.
struct Lazy(Entry, OnceLock<Result<Box<dyn Guest + Send>>>);

fn trial(
    lazy: &Arc<Lazy>,
    name: &str,
    test: impl FnOnce(&dyn Guest) -> Result<()> + Send + 'static,
) -> Trial {
    let lazy = Arc::clone(lazy);
    Trial::test(format!("{}::{name}", lazy.0.name), move || {
        let module =
            lazy.1.get_or_init(|| under_test(&lazy.0)).as_ref().map_err(|error| anyhow!("{error:#}"));
        module.and_then(|module| test(&**module)).map_err(|error| format!("{error:#}").into())
    })
}

fn check_example(example: &Example, module: &dyn Guest) -> Result<()> {
    let verdict = example.verdict(module)?;
    ensure!(example.name().starts_with(verdict.word()), "{}: {}", verdict.word(), verdict.said());
    for (path, content) in example.generated(module)? {
        ensure!(fs::read_to_string(&path).ok() == content, "run `make generate` for {}", path.display());
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for policy in Entry::all()? {
        let (cases, examples) = (cases_of(&policy)?, Example::all_of(&policy)?);
        ensure!(!cases.is_empty() && !examples.is_empty(), "{} needs cases and examples", policy.name);
        let lazy = Arc::new(Lazy(policy, OnceLock::new()));
        for case in cases {
            trials.push(trial(&lazy, &case.name.clone(), move |module| judge(&case, module)));
        }
        for example in examples {
            trials.push(trial(&lazy, &format!("example: {}", example.name()), move |module| {
                check_example(&example, module)
            }));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
