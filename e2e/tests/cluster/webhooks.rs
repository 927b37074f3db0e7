//! Does the work of Kubewarden's controller: serves the chart's policies, and registers each as a webhook.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tidegate_e2e::policy_server;
use tidegate_e2e::programs::{Daemon, free_port, is_installed, is_listening, wait_until};

use crate::{Stage, adapter, chart, examples};

pub(crate) struct Server {
    pub(crate) description: String,
    _process: Option<Daemon>,
}

/// Installs the chart in protect mode, and returns once the API server calls the webhooks.
pub(crate) fn enforce(stage: &Stage) -> Result<Server> {
    let mut values = examples::values(|_| true)?;
    json_patch::merge(
        &mut values,
        &json!({
            "registry": stage.registry.prefix, "mode": "protect", "failurePolicy": "Fail", "reviewedEdition": chart::edition()?,
            "policies": {"resource-distribution": {"settings": {"requireAuthorPermission": true}}},
        }),
    );
    chart::helm(stage, "install", &values.to_string())?.output()?;
    let policies = chart::rendered(stage, &values.to_string(), "ClusterAdmissionPolicy")?;
    let (account, port) = (stage.api.policy_server_account()?, free_port()?);
    let server = if is_installed("policy-server") {
        real_server(stage, &policies, port)?
    } else {
        adapter::serve(stage, &policies, account, port)?;
        Server {
            description: "the test adapter, because policy-server is not on PATH".to_owned(),
            _process: None,
        }
    };

    policy_server::register(&stage.api, &stage.scratch, &policies, port)?;
    let faulty =
        "{apiVersion: serving.knative.dev/v1, kind: Route, metadata: {name: probe}, spec: {traffic: []}}";
    let is_refused = || {
        stage
            .api
            .kubectl("create --dry-run=server --filename -", &format!("---\n{faulty}"))
            .is_ok_and(|ran| ran.err.contains("denied the request"))
    };
    wait_until(is_refused).context("the webhooks are not called")?;
    Ok(server)
}

/// The real server pulls each module from the registry itself, and verifies its signature.
fn real_server(Stage { scratch, .. }: &Stage, policies: &[Value], port: u16) -> Result<Server> {
    let key = String::from_utf8(scratch.read("cosign.pub")?)?;
    scratch.write(
        "verification.yml",
        json!({"apiVersion": "v1", "allOf": [{"kind": "pubKey", "key": key}]}).to_string(),
    )?;
    let entries = policies.iter().map(policy_server::entry).collect();
    let mut server = policy_server::command(scratch, &entries, port)?;
    server.args(["--cert-file=tls.crt", "--key-file=tls.key"]);
    server.args(["--sources-path=sources.yml", "--verification-path=verification.yml"]);
    Ok(Server {
        description: format!("Kubewarden's {}", policy_server::version(scratch)?),
        _process: Some(scratch.start(&mut server, || is_listening(port))?),
    })
}
