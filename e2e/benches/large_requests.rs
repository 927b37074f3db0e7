//! Large but honest requests, and large namespaces, on the built modules.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_catalog::{Entry, admission};
use tidegate_e2e::example::Example;
use tidegate_e2e::host::{Guest, Module, payload};
use tidegate_e2e::in_repository;
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::session::Exchange;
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

/// Times an example with copies of one of its objects added to the namespace, each with names of its own.
fn in_crowded_namespace(policy: &str, example: &str, kind: &str, rename: [&str; 2]) -> Result<()> {
    let module = Module::built(&Entry::named(policy)?)?;
    let example = Example::read(&in_repository(format!("policies/{policy}/examples/{example}")))?;
    let mut objects = example.request.get("object").into_iter().chain(&example.cluster.objects);
    let model =
        objects.find(|object| admission::text_at(object, "/kind") == kind).context("nothing to copy")?;
    let time_with = |count: usize| {
        let copy = |n| {
            let text =
                rename.iter().fold(model.to_string(), |text, word| text.replace(word, &format!("{word}{n}")));
            serde_json::from_str(&text)
        };
        let crowd = (0..count).map(copy).collect::<Result<Vec<Value>, _>>()?;
        let cluster = Arc::new(Manifests::of([example.cluster.objects.clone(), crowd].concat()));
        let session = module.session(cluster.clone());
        module.validate(&example.request, &example.settings, &session)?;
        let lists_them = |call: &Exchange| {
            call.answer.as_ref().is_ok_and(|reply| reply.pointer(&format!("/items/{}", count - 1)).is_some())
        };
        ensure!(session.exchanges().iter().any(lists_them), "{policy} did not list the copies");
        median(21, || module.validate(&example.request, &example.settings, &module.session(cluster.clone())))
    };
    let (few, many) = (time_with(100)?, time_with(1000)?);
    let growth = many.div_duration_f64(few);
    println!("  {policy:26}{kind:14}{few:9.1?} with 100, {many:9.1?} with 1,000: {growth:.1} times");
    ensure!(growth < 13.0, "{policy} grows faster than the namespace");
    Ok(())
}

fn main() -> Result<()> {
    println!("Crowded namespaces, with the test host's time to answer");
    in_crowded_namespace("rollout-ingress", "accepted-nginx-canary", "Rollout", ["web", "public"])?;
    in_crowded_namespace("knative-route-tls", "accepted-wildcard", "Certificate", ["wildcard-", "example"])?;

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
