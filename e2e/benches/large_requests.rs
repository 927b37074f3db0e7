//! Large but honest requests, and large namespaces, on the built modules.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_catalog::{Entry, admission};
use tidegate_e2e::host::{Guest, Module, payload};
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::timing::median;

/// The policy server's default timeout can fire after this long.
const TIMEOUT: Duration = Duration::from_secs(1);

fn distribution(bytes: usize, namespaces: usize) -> Value {
    let list: Vec<_> = (0..namespaces).map(|n| json!({"name": format!("team-{n}")})).collect();
    let data = json!({"blob": BASE64_STANDARD.encode(vec![7; bytes])});
    json!({
        "apiVersion": "apps.kruise.io/v1alpha1", "kind": "ResourceDistribution", "metadata": {"name": "shared"},
        "spec": {
            "resource": {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "shared"}, "data": data},
            "targets": {"includedNamespaces": {"list": list}, "excludedNamespaces": {"list": [{"name": "other"}]}},
        },
    })
}

fn catch_all_webhooks(count: usize) -> Value {
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*/*"]});
    let webhooks: Vec<_> = (0..count)
        .map(|n| json!({"name": format!("w{n}.example.com"), "rules": [rule], "timeoutSeconds": 30}))
        .collect();
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "guard"}, "webhooks": webhooks,
    })
}

fn main() -> Result<()> {
    println!("Large requests, with a fresh instance each");
    for (policy, what, object) in [
        ("resource-distribution", "a 1 MiB Secret", distribution(1 << 20, 1)),
        ("resource-distribution", "5,000 target namespaces", distribution(16, 5000)),
        ("webhook-safety", "500 faulty webhooks", catch_all_webhooks(500)),
        ("webhook-remediation", "500 faulty webhooks", catch_all_webhooks(500)),
    ] {
        let module = Module::built(&Entry::named(policy)?)?;
        let payload = payload(&admission::request(Some(&object), None, "dana"), &json!({}))?;
        let time = median(11, || {
            module.call("validate", &payload, &module.session(Arc::new(Manifests::default())))
        })?;
        println!("  {policy:26}{what:28}{time:9.1?}");
        ensure!(time < TIMEOUT / 4, "{policy} is too close to the timeout");
    }
    Ok(())
}
