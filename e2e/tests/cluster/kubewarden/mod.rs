//! An operator's way through the docs, on Kubewarden's own controller, policy server and audit scanner.
//!
//! The controller's webhook listens on every interface, and has no flag against that. So this suite runs in
//! a network namespace that has only the loopback device, where Services can have their addresses too.

mod audit;
mod controller;
mod journey;
mod kubelet;
mod pages;

use std::process::{Command, ExitCode};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Arguments;
use tidegate_e2e::api_server::{ApiServer, SERVICE_ADDRESSES};
use tidegate_e2e::programs::{Scratch, is_installed};

use crate::registry::Registry;
use crate::{Stage, not_run, trials};
use journey::{CHECKS, Cluster};

const SUITE: &str = "kubewarden";
const PROGRAMS: [&str; 3] = ["controller", "policy-server", "audit-scanner"];
/// Set for the copy of this test that runs in the network namespace.
const ISOLATED: &str = "TIDEGATE_ISOLATED";

pub(crate) fn is_isolated() -> bool {
    std::env::var_os(ISOLATED).is_some()
}

/// Starts this test again in a network namespace, if the programs are there. Returns whether nothing failed.
pub(crate) fn run_isolated(arguments: &Arguments) -> Result<bool> {
    let missing: Vec<_> = PROGRAMS.into_iter().filter(|program| !is_installed(program)).collect();
    if !missing.is_empty() {
        let conclusion = libtest_mimic::run(arguments, not_run(SUITE, CHECKS));
        println!("The suite on all of Kubewarden did not run. Not on PATH: {}.", missing.join(", "));
        return Ok(!conclusion.has_failed());
    }
    let mut test = Command::new("unshare");
    test.args(["--user", "--map-root-user", "--net"]).arg(std::env::current_exe()?);
    test.args(std::env::args_os().skip(1)).env(ISOLATED, "1").env("NO_PROXY", "*").env("no_proxy", "*");
    Ok(test.status().context("cannot run unshare, which the suite on all of Kubewarden needs")?.success())
}

/// Runs the suite, within the network namespace.
pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let scratch = Scratch::new()?;
    ensure!(scratch.run("ip -oneline address")?.is_empty(), "this is not a new network namespace");
    scratch.run("ip link set lo up")?;
    scratch.run(&format!("ip address add {SERVICE_ADDRESSES} dev lo"))?;

    let stage = Stage { api: ApiServer::start(&scratch)?, registry: Registry::empty(&scratch)?, scratch };
    let cluster = Arc::new(Cluster::start(stage)?);
    let conclusion = libtest_mimic::run(arguments, trials(SUITE, CHECKS, &cluster));
    println!("That suite ran on Kubewarden's {}.", PROGRAMS.join(", "));
    Ok(conclusion.exit_code())
}
