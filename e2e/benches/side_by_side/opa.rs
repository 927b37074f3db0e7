//! The create rules of `kubeadm-control-plane` against the same rules in Rego, on OPA.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::{self, text_at};
use tidegate_e2e::case::Case;
use tidegate_e2e::host::{Guest, Module, Native, payload};
use tidegate_e2e::in_repository;
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::programs::{Scratch, free_port, is_listening};

use crate::http::Client;
use crate::policy_server::Server;
use crate::{SAMPLES, Times, do_nothing, race, workload};

const QUERY: &str = "/v1/data/kubeadm/deny";

/// One request, as each contestant takes it.
struct Input {
    payload: Vec<u8>,
    review: String,
    opa: String,
}

/// The cases within what `baselines/kubeadm.rego` says that it covers.
fn is_expressed(case: &Case, native: &Native) -> Result<bool> {
    let said = native
        .validate(&case.request, &case.settings, &native.session(Arc::new(Manifests::default())))?
        .said();
    let tag = text_at(&case.request, "/object/spec/kubeadmConfigSpec/clusterConfiguration/dns/imageTag");
    Ok(["/operation", "/kind/version"].map(|at| text_at(&case.request, at)) == ["CREATE", "v1beta2"]
        && case.request.pointer("/object/spec/machineNaming").is_none()
        && !said.contains(": expected ")
        && (tag.is_empty() || tag.starts_with("v1.11.3") || !said.is_empty()))
}

pub(crate) fn compare(server: Option<&Server>, scratch: &Scratch) -> Result<()> {
    let port = free_port()?;
    let mut command = scratch
        .command(&format!("opa run --server --addr 127.0.0.1:{port} --log-level error --skip-version-check"));
    let _opa =
        scratch.start(command.arg(in_repository("e2e/baselines/kubeadm.rego")), || is_listening(port))?;
    let (opa, policy) = (Client::new(port), Entry::named("kubeadm-control-plane")?);
    let (module, native) = (Module::built(&policy)?, Native(policy.clone()));

    let mut inputs = Vec::new();
    for case in workload(&policy)? {
        if is_expressed(&case, &native)? {
            let review = admission::review(&case.request);
            let input = Input {
                payload: payload(&case.request, &case.settings)?,
                opa: json!({"input": review}).to_string(),
                review: review.to_string(),
            };
            let answer = opa.ask(QUERY, &input.opa)?;
            ensure!(
                Some(answer.get("result") == Some(&json!([]))) == case.expect.allowed,
                "OPA disagrees on {}: {answer}",
                case.name
            );
            inputs.push(input);
        }
    }

    println!("Against the same rules on OPA, with the same verdicts on {} requests", inputs.len());
    let session = module.session(Arc::new(Manifests::default()));
    let (instance, floor) = (module.instance(&session)?, do_nothing(&policy)?);
    let [kept, fresh, nothing] = race(
        &inputs,
        [
            &|input| Ok(instance.call("validate", &input.payload).map(drop)?),
            &|input| module.call("validate", &input.payload, &session).map(drop),
            &|input| floor.call("validate", &input.payload, &session).map(drop),
        ],
    )?;
    let evaluation = own_timers(&opa, &inputs)?;
    report("a kept instance, against OPA's own timers for parsing and evaluation", &kept, &evaluation);
    report("a fresh instance, against the same", &fresh, &evaluation);
    report("a fresh instance that does nothing, against the same", &nothing, &evaluation);
    if let Some(Server { client, .. }) = server {
        let [ours, theirs] = race(
            &inputs,
            [&|input| client.post("/validate/kubeadm-control-plane", &input.review).map(drop), &|input| {
                opa.post(QUERY, &input.opa).map(drop)
            }],
        )?;
        report("policy-server, against OPA's server", &ours, &theirs);
    }
    Ok(())
}

fn own_timers(opa: &Client, inputs: &[Input]) -> Result<Times> {
    let time = |input: &Input| {
        let answer = opa.ask(&format!("{QUERY}?metrics=true"), &input.opa)?;
        let timer = |name| {
            answer
                .pointer(&format!("/metrics/timer_rego_{name}_ns"))
                .and_then(Value::as_u64)
                .context("OPA gave no timer")
        };
        Ok(Duration::from_nanos(timer("input_parse")? + timer("query_eval")?))
    };
    let mut times = inputs.iter().cycle().take(SAMPLES).map(time).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    Ok(Times(times))
}

fn report(what: &str, ours: &Times, theirs: &Times) {
    println!(
        "  {:8.1?} against {:8.1?}: {:.1} times the speed ({what})",
        ours.median(),
        theirs.median(),
        theirs.ratio_to(ours)
    );
}
