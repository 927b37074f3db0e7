//! Latency and throughput over HTTP, on Kubewarden's own server.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use tidegate_catalog::{Entry, admission};
use tidegate_e2e::host::{Guest, Native};
use tidegate_e2e::in_repository;
use tidegate_e2e::programs::{Daemon, Scratch, free_port, is_listening};

use crate::http::Client;
use crate::{DO_NOTHING, race, workload};

const CONNECTIONS: u32 = 4;
const REQUESTS_PER_CONNECTION: u32 = 1000;

pub(crate) struct Server {
    pub(crate) client: Client,
    _process: Daemon,
}

impl Server {
    pub(crate) fn start(policies: &[Entry], scratch: &Scratch) -> Result<Self> {
        let entry = |name, file: &str| {
            (
                name,
                json!({"module": format!("file://{}", in_repository(file).display()), "allowedToMutate": true}),
            )
        };
        let entries = policies.iter().map(|policy| entry(policy.name, &format!("dist/{}.wasm", policy.name)));
        scratch.write(
            "policies.yml",
            entries.chain([entry("do-nothing", DO_NOTHING)]).collect::<Value>().to_string(),
        )?;
        let port = free_port()?;
        let mut command = scratch.command(&format!(
            "policy-server --addr 127.0.0.1 --port {port} --readiness-probe-port {} --policies policies.yml --log-level warn \
             --policies-download-dir downloads --sigstore-cache-dir sigstore --sigstore-trust-config trust.json \
             --ignore-kubernetes-connection-failure",
            free_port()?
        ));
        Ok(Self { _process: scratch.start(&mut command, || is_listening(port))?, client: Client::new(port) })
    }

    /// Prints each policy's figures, on its requests that make no lookup, and gives the ratios of the medians.
    pub(crate) fn compare(&self, policies: &[Entry]) -> Result<Vec<Option<f64>>> {
        println!(
            "On policy-server, against a module that does nothing: the median, p99, and requests a second on {CONNECTIONS} connections"
        );
        policies.iter().map(|policy| self.compare_one(policy)).collect()
    }

    fn compare_one(&self, policy: &Entry) -> Result<Option<f64>> {
        let (native, path) = (Native(policy.clone()), format!("/validate/{}", policy.name));
        let mut bodies = Vec::new();
        for case in workload(policy)? {
            let session = native.session(Arc::new(case.cluster));
            native.validate(&case.request, &case.settings, &session)?;
            if session.exchanges().is_empty() {
                let body = admission::review(&case.request).to_string();
                let answer = self.client.ask(&path, &body)?;
                ensure!(
                    answer.pointer("/response/allowed") == Some(&json!(case.expect.allowed)),
                    "{}: {answer}",
                    case.name
                );
                bodies.push(body);
            }
        }
        if bodies.is_empty() {
            println!("  {:32}every request makes a lookup", policy.name);
            return Ok(None);
        }
        let post = |path: &str, body: &String| self.client.post(path, body).map(drop);
        let [ours, nothing] =
            race(&bodies, [&|body| post(&path, body), &|body| post("/validate/do-nothing", body)])?;
        println!(
            "  {:32}{:8.1?} against {:8.1?}: {:.2}   p99 {:8.1?} against {:8.1?}   {:5.0} against {:5.0}",
            policy.name,
            ours.median(),
            nothing.median(),
            ours.ratio_to(&nothing),
            ours.percentile(99),
            nothing.percentile(99),
            self.throughput(&path, &bodies)?,
            self.throughput("/validate/do-nothing", &bodies)?,
        );
        Ok(Some(ours.ratio_to(&nothing)))
    }

    fn throughput(&self, path: &str, bodies: &[String]) -> Result<f64> {
        let start = Instant::now();
        let send_all = || {
            bodies
                .iter()
                .cycle()
                .zip(0..REQUESTS_PER_CONNECTION)
                .try_for_each(|(body, _)| self.client.post(path, body).map(drop))
        };
        std::thread::scope(|scope| {
            let senders: Vec<_> = (0..CONNECTIONS).map(|_| scope.spawn(send_all)).collect();
            senders
                .into_iter()
                .try_for_each(|sender| sender.join().map_err(|_| anyhow!("a sender panicked"))?)
        })?;
        Ok(f64::from(CONNECTIONS * REQUESTS_PER_CONNECTION) / start.elapsed().as_secs_f64())
    }
}
