//! The names in the chart's alerts and dashboard, against what Kubewarden's policy server exports.
//!
//! The server only pushes its metrics, as OTLP over gRPC. Protocol Buffers hold a name or a label as it
//! is, so this looks for their bytes, and needs no collector.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::admission::{review, text_at};
use tidegate_e2e::example::Example;
use tidegate_e2e::policy_server::{self, file_url};
use tidegate_e2e::programs::{free_port, is_listening, wait_until};
use tidegate_e2e::{in_repository, pointers, read_document};
use ureq::Agent;

use crate::{Check, Stage};

/// With no host call granted, its lookup fails. That verdict has every label that the queries name.
const POLICY: &str = "rollout-ingress-preserve";
const EXAMPLE: &str = "policies/rollout-ingress-preserve/examples/mutated-sync-drops-the-weights";
const MODES: [&str; 2] = ["monitor", "protect"];
/// The first export may have left before the last request was answered.
const EXPORTS: usize = 3;

pub(crate) const CHECKS: &[Check<Stage>] =
    &[("the server exports each metric and label that the alerts and the dashboard ask for", names)];

fn names(stage: &Stage) -> Result<()> {
    let exported = exported(stage)?;
    let is_exported = |bytes: &[u8]| exported.windows(bytes.len()).any(|window| window == bytes);
    for file in ["alerts.yaml", "dashboard.json"] {
        let terms = terms(&read_document(&in_repository(format!("charts/tidegate/monitoring/{file}")))?);
        ensure!(!terms.is_empty(), "{file} has no query");
        for term in terms {
            ensure!(is_exported(&encoded(&term)?), "{file} asks for `{term}`, which is not exported");
        }
    }
    Ok(())
}

/// The metric and the label matchers of each selector in a document's queries.
fn terms(document: &Value) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for at in pointers(document).iter().filter(|at| at.ends_with("/expr")) {
        for (before, after) in text_at(document, at).split('}').filter_map(|piece| piece.split_once('{')) {
            let metric = before.rsplit([' ', '(', '\n']).next().unwrap_or_default();
            // Prometheus adds this to a histogram's name.
            terms.insert(metric.trim_end_matches("_bucket").to_owned());
            terms.extend(after.split(',').map(|matcher| matcher.trim().to_owned()));
        }
    }
    terms
}

/// A metric's name, or a matcher's `KeyValue`, as OTLP has it. Of a pattern only the label counts.
fn encoded(term: &str) -> Result<Vec<u8>> {
    let field = |tag: u8, bytes: &[u8]| anyhow::Ok([&[tag, u8::try_from(bytes.len())?], bytes].concat());
    let Some((label, value)) = term.split_once('=') else { return field(0x0a, term.as_bytes()) };
    let key = field(0x0a, label.trim_end_matches('!').as_bytes())?;
    let value = match value.trim_matches('"') {
        pattern if pattern.starts_with('~') => return Ok(key),
        "false" => vec![0x10, 0],
        // The varint of 500.
        "500" => vec![0x18, 0xf4, 0x03],
        text => field(0x0a, text.as_bytes())?,
    };
    Ok([key, field(0x12, &value)?].concat())
}

/// What a server exports after an admission request and an audit in each mode.
fn exported(Stage { api, scratch, .. }: &Stage) -> Result<Vec<u8>> {
    api.policy_server_account()?;
    let module = file_url(&format!("dist/{POLICY}.wasm"));
    let entries = MODES.map(|mode| (mode, json!({"module": module, "policyMode": mode})));
    let (collector, port) = (TcpListener::bind("127.0.0.1:0")?, free_port()?);
    let mut server = policy_server::command(scratch, &entries.into_iter().collect(), port)?;
    server.arg("--enable-metrics").env("OTEL_METRIC_EXPORT_INTERVAL", "1000");
    server.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", collector.local_addr()?));
    let _server = scratch.start(&mut server, || is_listening(port))?;

    let request = review(&Example::read(&in_repository(EXAMPLE))?.request).to_string();
    let agent: Agent = Agent::config_builder().proxy(None).build().into();
    for mode in MODES {
        for origin in ["validate", "audit"] {
            let post = agent.post(format!("http://127.0.0.1:{port}/{origin}/{mode}"));
            post.content_type("application/json").send(&request)?;
        }
    }

    collector.set_nonblocking(true)?;
    let mut exports = Vec::new();
    wait_until(|| {
        exports.extend(collector.accept().ok().and_then(|(stream, _)| first_body(stream).ok()));
        exports.len() == EXPORTS
    })
    .context("the server exports no metrics")?;
    Ok(exports.concat())
}

/// The body of the first request on an HTTP/2 connection, which is left unanswered.
fn first_body(mut stream: TcpStream) -> Result<Vec<u8>> {
    const PREFACE_BYTES: usize = 24;
    const EMPTY_SETTINGS: [u8; 9] = [0, 0, 0, 4, 0, 0, 0, 0, 0];
    const DATA: u8 = 0;
    const END_STREAM: u8 = 1;

    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    stream.write_all(&EMPTY_SETTINGS)?;
    stream.read_exact(&mut [0; PREFACE_BYTES])?;
    let mut body = Vec::new();
    loop {
        let mut header = [0; 9];
        stream.read_exact(&mut header)?;
        let [high, middle, low, kind, flags, ..] = header;
        let mut payload = vec![0; usize::try_from(u32::from_be_bytes([0, high, middle, low]))?];
        stream.read_exact(&mut payload)?;
        if kind == DATA {
            body.append(&mut payload);
            if flags & END_STREAM != 0 {
                return Ok(body);
            }
        }
    }
}
