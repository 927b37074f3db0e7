//! Does the work of Kubewarden's controller: serves the chart's policies, and registers each as a webhook.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_catalog::admission::text_at;
use tidegate_e2e::programs::{Daemon, free_port, is_installed, is_listening, wait_until};

use crate::{Stage, adapter, chart};

const VALUES: &str = "
mode: protect
failurePolicy: Fail
policies:
  webhook-remediation: {enabled: true}
  rollout-ingress-preserve: {enabled: true}
  resource-distribution: {settings: {requireAuthorPermission: true}}
";

pub(crate) struct Server {
    pub(crate) description: String,
    _process: Option<Daemon>,
}

/// Installs the chart in protect mode, and returns once the API server calls the webhooks.
pub(crate) fn enforce(stage: &Stage) -> Result<Server> {
    let values = format!("registry: {}{VALUES}", stage.registry.prefix);
    chart::helm(stage, "install", &values)?.output()?;
    let policies = chart::rendered(stage, &values, "ClusterAdmissionPolicy")?;
    let (account, port) = (stage.api.policy_server_account()?, free_port()?);
    let server = if is_installed("policy-server") {
        policy_server(stage, &policies, port)?
    } else {
        adapter::serve(stage, &policies, account, port)?;
        Server {
            description: "the test adapter, because policy-server is not on PATH".to_owned(),
            _process: None,
        }
    };

    let authority = BASE64_STANDARD.encode(stage.scratch.read("ca.crt")?);
    for (kind, is_mutating) in
        [("MutatingWebhookConfiguration", true), ("ValidatingWebhookConfiguration", false)]
    {
        let of_kind =
            policies.iter().filter(|policy| policy.pointer("/spec/mutating") == Some(&json!(is_mutating)));
        let webhooks: Value = of_kind.map(|policy| webhook(policy, port, &authority)).collect();
        let configuration = json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "tidegate"}, "webhooks": webhooks});
        stage.api.apply(&configuration.to_string())?.output()?;
    }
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

fn webhook(policy: &Value, port: u16, authority: &str) -> Value {
    let name = text_at(policy, "/metadata/name");
    json!({
        "name": format!("{name}.kubewarden.admission"),
        "clientConfig": {"url": format!("https://127.0.0.1:{port}/validate/{name}"), "caBundle": authority},
        "rules": policy.pointer("/spec/rules"),
        // A webhook that cannot be reached must fail these tests, not pass them.
        "failurePolicy": "Fail",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    })
}

/// The real server pulls each module from the registry itself, and verifies its signature.
fn policy_server(Stage { scratch, .. }: &Stage, policies: &[Value], port: u16) -> Result<Server> {
    let entry = |policy: &Value| {
        let field = |name: &str| policy.pointer(&format!("/spec/{name}")).cloned();
        let entry = json!({
            "module": field("module"), "policyMode": field("mode"), "allowedToMutate": field("mutating"), "settings": field("settings"),
            "contextAwareResources": field("contextAwareResources"), "hostCapabilities": ["*"],
        });
        (text_at(policy, "/metadata/name").to_owned(), entry)
    };
    scratch.write("policies.yml", policies.iter().map(entry).collect::<Value>().to_string())?;
    let key = String::from_utf8(scratch.read("cosign.pub")?)?;
    scratch.write(
        "verification.yml",
        json!({"apiVersion": "v1", "allOf": [{"kind": "pubKey", "key": key}]}).to_string(),
    )?;
    let mut server = scratch.command(&format!(
        "policy-server --addr 127.0.0.1 --port {port} --readiness-probe-port {} --cert-file tls.crt --key-file tls.key \
         --policies policies.yml --policies-download-dir {} --sources-path sources.yml --verification-path verification.yml \
         --sigstore-cache-dir sigstore --sigstore-trust-config trust.json",
        free_port()?,
        // It cannot download into a relative folder.
        scratch.path("downloads").display(),
    ));
    let process = scratch
        .start(server.env("KUBECONFIG", scratch.path("policy-server.kubeconfig")), || is_listening(port))?;
    Ok(Server {
        description: format!(
            "Kubewarden's {}",
            scratch.run("policy-server --version")?.lines().next().unwrap_or_default()
        ),
        _process: Some(process),
    })
}
