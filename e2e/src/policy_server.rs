//! Kubewarden's policy server without its controller: the file of policies, the process and the webhooks.

use std::process::Command;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_catalog::admission::text_at;

use crate::api_server::ApiServer;
use crate::in_repository;
use crate::programs::{Scratch, free_port};

/// The policy of the pack that a ClusterAdmissionPolicy runs.
pub fn module_name(policy: &Value) -> &str {
    let image = text_at(policy, "/spec/module").rsplit('/').next().unwrap_or_default();
    image.split([':', '@']).next().unwrap_or_default()
}

/// The URL of a module that was built in the repository.
pub fn file_url(path: &str) -> String {
    format!("file://{}", in_repository(path).display())
}

/// The id and the entry of a ClusterAdmissionPolicy in the server's file of policies.
pub fn entry(policy: &Value) -> (String, Value) {
    let field = |name: &str| policy.pointer(&format!("/spec/{name}"));
    let mut entry = json!({"hostCapabilities": ["*"]});
    // Merging leaves out what is null.
    json_patch::merge(
        &mut entry,
        &json!({
            "module": field("module"), "policyMode": field("mode"), "allowedToMutate": field("mutating"), "settings": field("settings"),
            "contextAwareResources": field("contextAwareResources"), "timeoutEvalSeconds": field("timeoutEvalSeconds"),
        }),
    );
    (text_at(policy, "/metadata/name").to_owned(), entry)
}

/// A server for these entries on loopback, whose lookups go by `policy-server.kubeconfig`.
pub fn command(scratch: &Scratch, entries: &Value, port: u16) -> Result<Command> {
    scratch.write("policies.yml", entries.to_string())?;
    let mut server = scratch.command(&format!(
        "policy-server --addr 127.0.0.1 --port {port} --readiness-probe-port {} --policies policies.yml \
         --sigstore-cache-dir sigstore --sigstore-trust-config trust.json --policies-download-dir",
        free_port()?,
    ));
    // It cannot download into a relative folder.
    server.arg(scratch.path("downloads")).env("KUBECONFIG", scratch.path("policy-server.kubeconfig"));
    Ok(server)
}

/// The first line of `policy-server --version`.
pub fn version(scratch: &Scratch) -> Result<String> {
    Ok(scratch.run("policy-server --version")?.lines().next().unwrap_or_default().to_owned())
}

/// Has the API server call each policy on this port, as Kubewarden's controller would.
pub fn register(api: &ApiServer, scratch: &Scratch, policies: &[Value], port: u16) -> Result<()> {
    let authority = BASE64_STANDARD.encode(scratch.read("ca.crt")?);
    let configuration = |policy: &Value| {
        let name = text_at(policy, "/metadata/name");
        let field = |name: &str| policy.pointer(&format!("/spec/{name}"));
        let is_mutating = field("mutating") == Some(&json!(true));
        json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": if is_mutating { "MutatingWebhookConfiguration" } else { "ValidatingWebhookConfiguration" },
            "metadata": {"name": name},
            "webhooks": [{
                "name": format!("{name}.kubewarden.admission"),
                "clientConfig": {"url": format!("https://127.0.0.1:{port}/validate/{name}"), "caBundle": authority},
                "rules": field("rules"), "namespaceSelector": field("namespaceSelector"), "matchConditions": field("matchConditions"),
                // A webhook that cannot be reached must fail a test, not pass it.
                "failurePolicy": "Fail",
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
            }],
        })
    };
    let items: Value = policies.iter().map(configuration).collect();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
    api.kubectl("create --filename -", &list.to_string())?.output().map(drop)
}
