//! Lookups that fail or are slow, on Kubewarden's policy server, whose errors are only text.
//!
//! The subject is an update of an Ingress, for which `rollout-ingress-preserve` gets one Rollout.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::admission::{review, text_at};
use tidegate_e2e::api_server::ApiServer;
use tidegate_e2e::example::Example;
use tidegate_e2e::policy_server::{self, file_url, module_name};
use tidegate_e2e::programs::{Daemon, Scratch, free_port, is_listening, wait_until};
use tidegate_e2e::response::Verdict;
use tidegate_e2e::{in_repository, read_documents};
use ureq::Agent;

use crate::{Check, Stage, chart};

const POLICY: &str = "rollout-ingress-preserve";
const EXAMPLE: &str = "policies/rollout-ingress-preserve/examples/mutated-sync-drops-the-weights";
const VALUES: &str = "{mode: protect, policies: {rollout-ingress-preserve: {enabled: true}}}";
const ARGO: &str = "argoproj.io/v1alpha1";
/// Kubewarden's own deadline falls between one and two seconds.
const DELAY: Duration = Duration::from_millis(2200);

pub(crate) const CHECKS: &[Check<Stage>] = &[
    ("each of the host's error texts gives its verdict", error_texts),
    ("a slow lookup is answered under the chart's timeoutEvalSeconds, and not without it", slow_lookup),
];

fn error_texts(stage: &Stage) -> Result<()> {
    let host = Host::start(stage)?;
    let absent = |cause: &str| {
        let verdict = host.ask("chart")?;
        ensure!(verdict.word() == "accepted", "{verdict:?}");
        host.last_error_is(cause)
    };
    let failed = |id: &str, remedy: &str| {
        let verdict = host.ask(id)?;
        ensure!(verdict.code == Some(500) && verdict.said().contains(remedy), "{verdict:?}");
        Ok(())
    };
    absent("error finding resource argoproj.io/v1alpha1 / Rollout: ")?;
    host.serve("Experiment")?;
    absent("Cannot find resource argoproj.io/v1alpha1/Rollout")?;
    host.serve("Rollout")?;
    failed("chart", "grant the policy server's ServiceAccount `get` on Rollout")?;
    host.last_error_is("ApiError: ")?;
    host.grant(stage)?;
    absent("Cannot find argoproj.io/v1alpha1/Rollout named 'web'")?;
    failed("no-kinds", "to the policy's `contextAwareResources`")?;
    failed("no-calls", "add `kubernetes/get_resource` to the policy's `hostCapabilities`")
}

fn slow_lookup(stage: &Stage) -> Result<()> {
    let host = Host::start(stage)?;
    host.serve("Rollout")?;
    host.grant(stage)?;
    let manifests = read_documents::<Value>(&host.example.folder.join("manifest.yaml"))?;
    host.api.apply(&manifests.last().context("no Rollout")?.to_string())?.output()?;
    let at_once = host.ask("no-timeout")?;
    ensure!(at_once.word() == "mutated", "{at_once:?}");

    host.is_slow.store(true, Ordering::Relaxed);
    let (patient, hasty) = (host.ask("chart")?, host.ask("no-timeout")?);
    ensure!(patient == at_once, "{patient:?}");
    ensure!(!hasty.accepted && hasty.said().contains("exceeded the allowed execution time"), "{hasty:?}");
    Ok(())
}

/// A policy server with variants of the chart's policy, on an API server with no add-on and no grant.
struct Host {
    _process: Daemon,
    port: u16,
    api: ApiServer,
    is_slow: Arc<AtomicBool>,
    example: Example,
    scratch: Scratch,
}

impl Host {
    fn start(stage: &Stage) -> Result<Self> {
        let scratch = Scratch::new()?;
        let (api, is_slow) = (ApiServer::without_crds(&scratch)?, Arc::default());
        api.account("policy-server", proxy(api.port(), Arc::clone(&is_slow))?)?;

        let policies = chart::rendered(stage, VALUES, "ClusterAdmissionPolicy")?;
        let policy =
            policies.iter().find(|policy| module_name(policy) == POLICY).context("no such policy")?;
        let variant = |patch: Value| {
            let (_, mut entry) = policy_server::entry(policy);
            json_patch::merge(&mut entry, &json!({"module": file_url(&format!("dist/{POLICY}.wasm"))}));
            json_patch::merge(&mut entry, &patch);
            entry
        };
        let entries = json!({
            "chart": variant(json!({})),
            "no-kinds": variant(json!({"contextAwareResources": []})),
            "no-calls": variant(json!({"hostCapabilities": []})),
            "no-timeout": variant(json!({"timeoutEvalSeconds": null})),
        });
        let port = free_port()?;
        let mut server = policy_server::command(&scratch, &entries, port)?;
        let process = scratch.start(server.arg("--log-fmt=json"), || is_listening(port))?;
        Ok(Self {
            _process: process,
            port,
            api,
            is_slow,
            example: Example::read(&in_repository(EXAMPLE))?,
            scratch,
        })
    }

    /// Serves one of Argo's kinds, and waits until discovery has it.
    fn serve(&self, kind: &str) -> Result<()> {
        self.api.serve(ARGO, kind, true)?;
        let discovery = format!("kubectl get --raw /apis/{ARGO}");
        wait_until(|| self.scratch.run(&discovery).is_ok_and(|kinds| kinds.contains(kind)))
    }

    /// Applies the chart's RBAC, and waits until it holds.
    fn grant(&self, stage: &Stage) -> Result<()> {
        for kind in ["ClusterRole", "ClusterRoleBinding"] {
            for object in chart::rendered(stage, VALUES, kind)? {
                self.api.apply(&object.to_string())?.output()?;
            }
        }
        let question =
            "kubectl auth can-i get rollouts.argoproj.io --as system:serviceaccount:kubewarden:policy-server";
        wait_until(|| self.scratch.run(question).is_ok())
    }

    fn ask(&self, id: &str) -> Result<Verdict> {
        let agent: Agent = Agent::config_builder().proxy(None).build().into();
        let post = agent.post(format!("http://127.0.0.1:{}/validate/{id}", self.port));
        let mut reply =
            post.content_type("application/json").send(review(&self.example.request).to_string())?;
        let reply: Value = serde_json::from_reader(reply.body_mut().as_reader())?;
        let response = reply.get("response").context("no response")?;
        Verdict::of_admission_response(&response.to_string(), &self.example.request)
    }

    /// Shows that a verdict came of the error that was meant. `TIDEGATE_RECORD` prints its whole text.
    fn last_error_is(&self, start: &str) -> Result<()> {
        let log = String::from_utf8(self.scratch.read("policy-server.log")?)?;
        let line = log.lines().rfind(|line| line.contains("callback evaluation failed"));
        let event: Value = serde_json::from_str(line.context("no lookup failed")?)?;
        let text = text_at(&event, "/fields/error");
        if std::env::var_os("TIDEGATE_RECORD").is_some() {
            println!("{text:?}");
        }
        ensure!(text.starts_with(start), "the host now says: {text}");
        Ok(())
    }
}

/// Opens a port that leads to `target`, and holds up what is sent there while `is_slow`.
fn proxy(target: u16, is_slow: Arc<AtomicBool>) -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let port = listener.local_addr()?.port();
    std::thread::spawn(move || -> Result<()> {
        loop {
            let (client, server) = (listener.accept()?.0, TcpStream::connect(("127.0.0.1", target))?);
            relay(server.try_clone()?, client.try_clone()?, Arc::default());
            relay(client, server, Arc::clone(&is_slow));
        }
    });
    Ok(port)
}

fn relay(mut from: TcpStream, mut to: TcpStream, is_slow: Arc<AtomicBool>) {
    std::thread::spawn(move || {
        let mut buffer = [0; 16_384];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if is_slow.load(Ordering::Relaxed) {
                std::thread::sleep(DELAY);
            }
            to.write_all(buffer.get(..length).unwrap_or_default())?;
        }
        to.shutdown(std::net::Shutdown::Write)
    });
}
