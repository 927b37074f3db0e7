//! Each module beside one that does nothing, and `kubeadm-control-plane` beside OPA, on the same requests.

mod http;
mod opa;
mod plot;
mod policy_server;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tidegate_catalog::Entry;
use tidegate_e2e::case::{Case, cases_of};
use tidegate_e2e::host::{Guest, Module, payload};
use tidegate_e2e::in_repository;
use tidegate_e2e::programs::{Scratch, is_installed};
use wasmtime_provider::wasmtime::Config;

const DO_NOTHING: &str = "target/modules/do-nothing.wasm";
const SAMPLES: usize = 3000;

/// Times, sorted.
struct Times(Vec<Duration>);

impl Times {
    fn percentile(&self, percent: usize) -> Duration {
        self.0.get(self.0.len() * percent / 100).copied().unwrap_or_default()
    }

    fn median(&self) -> Duration {
        self.percentile(50)
    }

    fn ratio_to(&self, other: &Self) -> f64 {
        self.median().div_duration_f64(other.median())
    }
}

type Contestant<'c, T> = &'c dyn Fn(&T) -> Result<()>;

/// Runs the contestants in turn on each input, so that noise falls on all alike.
fn race<T, const N: usize>(inputs: &[T], contestants: [Contestant<T>; N]) -> Result<[Times; N]> {
    let mut times = [const { Times(Vec::new()) }; N];
    for input in inputs.iter().cycle().take(SAMPLES) {
        for (contestant, Times(times)) in contestants.iter().zip(&mut times) {
            let start = Instant::now();
            contestant(input)?;
            times.push(start.elapsed());
        }
    }
    times.iter_mut().for_each(|Times(times)| times.sort_unstable());
    Ok(times)
}

/// A policy's table cases that have a verdict under the default settings.
fn workload(policy: &Entry) -> Result<Vec<Case>> {
    let is_plain = |case: &Case| {
        case.settings.as_object().is_some_and(serde_json::Map::is_empty) && case.cluster.error.is_none()
    };
    Ok(cases_of(policy)?
        .into_iter()
        .filter(|case| case.name.starts_with("cases") && case.expect.allowed.is_some() && is_plain(case))
        .collect())
}

fn do_nothing(in_place_of: &Entry) -> Result<Module> {
    Module::load(in_place_of, &in_repository(DO_NOTHING), Config::new())
}

fn in_process(policy: &Entry) -> Result<f64> {
    let (module, floor) = (Module::built(policy)?, do_nothing(policy)?);
    let prepared = |case: Case| Ok((payload(&case.request, &case.settings)?, Arc::new(case.cluster)));
    let inputs = workload(policy)?.into_iter().map(prepared).collect::<Result<Vec<_>>>()?;
    let inputs: Vec<_> =
        inputs.into_iter().map(|(payload, cluster)| (payload, module.session(cluster))).collect();
    let [ours, nothing] = race(
        &inputs,
        [&|(payload, session)| module.call("validate", payload, session).map(drop), &|(payload, session)| {
            floor.call("validate", payload, session).map(drop)
        }],
    )?;
    println!(
        "  {:32}{:8.1?} against {:8.1?}: {:.2}",
        policy.name,
        ours.median(),
        nothing.median(),
        ours.ratio_to(&nothing)
    );
    Ok(ours.ratio_to(&nothing))
}

fn main() -> Result<()> {
    let (policies, scratch) = (Entry::all()?, Scratch::new()?);
    println!("The median request with a fresh instance, against a module that does nothing");
    let in_process =
        policies.iter().map(|policy| in_process(policy).map(Some)).collect::<Result<Vec<_>>>()?;

    let server = is_installed("policy-server")
        .then(|| policy_server::Server::start(&policies, &scratch))
        .transpose()?;
    let over_http = server.as_ref().map(|server| server.compare(&policies)).transpose()?.unwrap_or_default();
    if server.is_none() {
        println!("policy-server is not on PATH, so nothing was measured over HTTP");
    }
    if is_installed("opa") {
        opa::compare(server.as_ref(), &scratch)?;
    } else {
        println!("opa is not on PATH, so the Rego baseline was not measured");
    }
    plot::write(&policies, &in_process, &over_http)
}
