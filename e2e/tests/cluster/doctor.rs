//! `tidegate doctor`, with the real kubectl, oras, Helm, API server and registry.
//!
//! Kubewarden's workloads are only stored here, so each check writes the statuses that its controller would.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::admission::text_at;
use tidegate_e2e::in_repository;
use tidegate_e2e::programs::{Ran, feed};

use crate::{Check, Stage, built};

/// Not `kubewarden`, so that a namespace which is assumed and not found fails a check.
const NAMESPACE: &str = "doctor";

pub(crate) const CHECKS: &[Check<Stage>] = &[
    ("before an install, it finds what the registry lacks", |stage| with_kubewarden(stage, before)),
    ("its values give a sound install, whose faults it then finds", |stage| with_kubewarden(stage, after)),
    ("an unknown context stops it", unknown_context),
];

/// What Kubewarden's charts install, cut down to what the doctor reads.
fn kubewarden(stage: &Stage) -> String {
    let labels =
        json!({"app.kubernetes.io/part-of": "kubewarden", "app.kubernetes.io/component": "controller"});
    let metadata = |name| json!({"name": name, "namespace": NAMESPACE, "labels": labels});
    let image = |name| format!("images.test/kubewarden/{name}:v1.35.0");
    let containers = |name| json!([{"name": name, "image": image(name)}]);
    let controller =
        json!({"metadata": {"labels": labels}, "spec": {"containers": containers("controller")}});
    let scanner = json!({"spec": {"serviceAccountName": "scanner", "restartPolicy": "Never", "containers": containers("audit-scanner")}});
    let host = stage.registry.prefix.split('/').next();
    let items = json!([
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata("controller"),
         "spec": {"selector": {"matchLabels": labels}, "template": controller}},
        {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": metadata("audit-scanner"),
         "spec": {"schedule": "0 * * * *", "jobTemplate": {"spec": {"template": scanner}}}},
        {"apiVersion": "policies.kubewarden.io/v1", "kind": "PolicyServer", "metadata": {"name": "default"},
         "spec": {"image": image("policy-server"), "replicas": 1, "insecureSources": [host]}},
    ]);
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

/// Leaves nothing of Kubewarden or of the release behind, whether or not the check passes.
fn with_kubewarden(stage: &Stage, check: fn(&Stage) -> Result<()>) -> Result<()> {
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}});
    stage.api.apply(&namespace.to_string())?.output()?;
    stage.api.apply(&kubewarden(stage))?.output()?;
    let checked = check(stage);
    stage.scratch.run(&format!("helm uninstall pack --namespace {NAMESPACE} --ignore-not-found"))?;
    stage.api.kubectl("delete --filename -", &kubewarden(stage))?.output()?;
    checked
}

fn doctor(stage: &Stage, args: &str) -> Result<Ran> {
    feed(
        &mut stage.scratch.command(&format!("{} doctor --strict --timeout 120 {args}", built("tidegate")?)),
        "",
    )
}

/// The run finds exactly these faults, each given by a part of its line, and checks everything.
fn finds(stage: &Stage, args: &str, faults: &[&str]) -> Result<()> {
    let Ran { succeeded, out, err } = doctor(stage, args)?;
    let found: Vec<_> = out.lines().filter(|line| line.starts_with("  FAULT")).collect();
    let agree =
        found.len() == faults.len() && found.iter().zip(faults).all(|(line, part)| line.contains(part));
    ensure!(
        agree && succeeded == faults.is_empty() && out.ends_with(", 0 not checked\n"),
        "expected {faults:?}:\n{out}{err}"
    );
    Ok(())
}

fn patch(stage: &Stage, object: &str, patch: &Value) -> Result<()> {
    stage.api.kubectl(&format!("patch {object} --type merge --patch {patch}"), "")?.output().map(drop)
}

fn before(stage: &Stage) -> Result<()> {
    let registry = format!("--registry {}", stage.registry.prefix);
    finds(stage, &format!("{registry} --kube-context test"), &[])?;
    finds(stage, &format!("{registry}-mistyped"), &["is not in the registry"])?;
    finds(stage, &format!("{registry} --tag v0.0.0"), &["is not in the registry"])?;
    patch(stage, "policyserver default", &json!({"spec": {"insecureSources": null}}))?;
    finds(stage, &registry, &["has no TLS"])
}

fn after(stage: &Stage) -> Result<()> {
    let values = doctor(stage, &format!("--values --registry {}", stage.registry.prefix))?.output()?;
    let mut helm = stage.scratch.command(&format!("helm install pack --namespace {NAMESPACE} --values -"));
    feed(helm.arg(in_repository("charts/tidegate")), &values)?.output()?;
    finds(stage, "", &["not active"])?;

    let listed = stage.api.get("clusteradmissionpolicies")?;
    let policies = listed.get("items").and_then(Value::as_array).context("no list")?;
    let names: Vec<_> = policies.iter().map(|policy| text_at(policy, "/metadata/name")).collect();
    let set_status = |names: &str, status| {
        patch(
            stage,
            &format!("clusteradmissionpolicies {names} --subresource status"),
            &json!({"status": {"policyStatus": status}}),
        )
    };
    set_status(&names.join(" "), "active")?;
    finds(stage, "", &[])?;
    ensure!(doctor(stage, "--values")?.output()? == values, "the install changed the values that fit");

    let name = names.iter().find(|name| name.contains("rollout-ingress")).context("no rollout-ingress")?;
    set_status(name, "pending")?;
    finds(stage, "", &["`pending`"])?;
    set_status(name, "active")?;

    let set_module = |module: &str| {
        patch(
            stage,
            &format!("clusteradmissionpolicy {name}"),
            &json!({"spec": {"module": format!("registry://{module}")}}),
        )
    };
    set_module(&format!("{}/rollout-ingress:v0.0.0", stage.registry.prefix))?;
    finds(stage, "", &["is not in the registry"])?;
    set_module(stage.registry.reference("rollout-ingress")?)?;

    remove_grant(stage, "pack-policy-server", "rollouts", "list")?;
    remove_grant(stage, "pack-audit-scanner", "resourcedistributions", "list")?;
    let faults = [
        "`doctor/scanner` may not `list resourcedistributions.apps.kruise.io`",
        "`doctor/pack-policy-server` may not `list rollouts.argoproj.io`",
    ];
    finds(stage, "", &faults)
}

fn remove_grant(stage: &Stage, role: &str, resource: &str, verb: &str) -> Result<()> {
    let role = format!("clusterrole {role}");
    let mut stored = stage.api.get(&role)?;
    let rules = stored.get_mut("rules").and_then(Value::as_array_mut).context("no rules")?;
    let lists = |rule: &Value, key, item| {
        rule.get(key).and_then(Value::as_array).is_some_and(|items| items.contains(&json!(item)))
    };
    rules.retain(|rule| !(lists(rule, "resources", resource) && lists(rule, "verbs", verb)));
    patch(stage, &role, &json!({"rules": rules}))
}

fn unknown_context(stage: &Stage) -> Result<()> {
    let ran = doctor(stage, "--kube-context elsewhere")?;
    ensure!(!ran.succeeded && ran.out.is_empty() && ran.err.contains("elsewhere"), "{}{}", ran.out, ran.err);
    Ok(())
}
