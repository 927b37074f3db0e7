//! The pack from registry to admission, on real programs that run on loopback for the length of this test.

mod adapter;
mod admission;
mod api_server;
mod chart;
mod chart_safety;
mod doctor;
mod dry_run;
mod kwctl;
mod registry;
mod resources;
mod webhooks;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};

use api_server::ApiServer;
use registry::Registry;
use tidegate_e2e::programs::{Scratch, is_installed};

/// A named test of something that is already running.
type Check<T> = (&'static str, fn(&T) -> Result<()>);

/// The servers that every suite shares. They stop when it is dropped.
struct Stage {
    api: ApiServer,
    registry: Registry,
    scratch: Scratch,
}

fn trials<T: Send + Sync + 'static>(suite: &str, checks: &[Check<T>], subject: &Arc<T>) -> Vec<Trial> {
    let trial = |&(name, check): &Check<T>| {
        let subject = Arc::clone(subject);
        Trial::test(format!("{suite}: {name}"), move || {
            check(&subject).map_err(|error| format!("{error:#}").into())
        })
    };
    checks.iter().map(trial).collect()
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let scratch = Scratch::new()?;
    let stage =
        Arc::new(Stage { api: ApiServer::start(&scratch)?, registry: Registry::start(&scratch)?, scratch });

    let has_kwctl = is_installed("kwctl");
    let mut before_webhooks = trials("registry", registry::CHECKS, &stage);
    before_webhooks.extend(trials("dry run", dry_run::CHECKS, &stage));
    before_webhooks.extend(trials("chart", chart::CHECKS, &stage));
    before_webhooks.extend(trials("chart", chart_safety::CHECKS, &stage));
    before_webhooks.extend(trials("doctor", doctor::CHECKS, &stage));
    before_webhooks.extend(
        trials("kwctl", kwctl::CHECKS, &stage).into_iter().map(|trial| trial.with_ignored_flag(!has_kwctl)),
    );
    let first = libtest_mimic::run(&arguments, before_webhooks);

    admission::prepare(&stage.api)?;
    let server = webhooks::enforce(&stage)?;
    let second = libtest_mimic::run(&arguments, trials("admission", admission::CHECKS, &stage));

    println!("The webhook server was {}.", server.description);
    println!("kwctl {}.", if has_kwctl { "is on PATH" } else { "is not on PATH, so its suite did not run" });
    Ok(if first.has_failed() || second.has_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// One of the workspace's own programs, which `make e2e` builds beside this test.
fn built(program: &str) -> Result<String> {
    let path = std::path::Path::new(env!("CARGO_BIN_EXE_tidegate-e2e")).with_file_name(program);
    anyhow::ensure!(path.is_file(), "{program} is not built; run `make e2e`");
    Ok(path.display().to_string())
}
