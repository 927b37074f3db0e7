//! `resource-distribution` against its oracle: a dry run of the embedded object on the real API server.
//!
//! With `TIDEGATE_RECORD` set, the first answers are written to the policy's `tests/upstream.jsonl`.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::{plural, text_at};
use tidegate_e2e::api_server::Client;
use tidegate_e2e::case::{Case, cases_of};
use tidegate_e2e::host::Module;
use tidegate_e2e::in_repository;
use tidegate_e2e::judge::judge;

use crate::{Check, Stage, resources};

const POLICY: &str = "resource-distribution";
const INPUTS: usize = 10_000;
const RECORDED: usize = 300;

pub(crate) const CHECKS: &[Check<Stage>] = &[
    ("10,000 Secrets and ConfigMaps get the API server's verdict and fields", generated_resources),
    ("so do those of the table cases", written_resources),
    ("an update warns exactly when the API server would refuse it for the copies", updates),
];

fn generated_resources(stage: &Stage) -> Result<()> {
    let cases = ask_to_create(&stage.api.admin()?, &resources::near_boundaries(INPUTS)?)?;
    if std::env::var_os("TIDEGATE_RECORD").is_some() {
        let lines: Vec<_> = cases.iter().take(RECORDED).map(Value::to_string).collect();
        std::fs::write(
            in_repository(format!("policies/{POLICY}/tests/upstream.jsonl")),
            lines.join("\n") + "\n",
        )?;
    }
    compare(&cases, "allowed")
}

fn written_resources(stage: &Stage) -> Result<()> {
    let reaches_dry_run = |resource: &&Value| {
        text_at(resource, "/apiVersion") == "v1"
            && ["Secret", "ConfigMap"].contains(&text_at(resource, "/kind"))
            && resource.get("items").is_none()
    };
    let written = cases_of(&Entry::named(POLICY)?)?;
    let written = written.iter().filter(|case| !case.is_recorded());
    let embedded = written.filter_map(|case| case.request.pointer("/object/spec/resource"));
    let mut resources: Vec<_> = embedded.filter(reaches_dry_run).cloned().collect();
    // Kruise puts its own namespace there.
    for metadata in resources.iter_mut().filter_map(|resource| resource.get_mut("metadata")?.as_object_mut())
    {
        metadata.remove("namespace");
    }
    compare(&ask_to_create(&stage.api.admin()?, &resources)?, "allowed")
}

fn updates(stage: &Stage) -> Result<()> {
    let (api, mut cases) = (stage.api.admin()?, Vec::new());
    for kind in ["Secret", "ConfigMap"] {
        let (revisions, collection) = (resources::revisions(kind), collection_of(kind));
        for (number, old) in revisions.iter().enumerate() {
            let name = format!("copy-{number}");
            let named = |revision: &Value| {
                let mut named = revision.clone();
                json_patch::merge(&mut named, &json!({"metadata": {"name": name}}));
                named
            };
            let (code, reply) = api.send(&collection, Some(&named(old)))?;
            ensure!(code == 201, "the API server answers {code}: {reply}");
            let ask = |new| {
                let (code, reply) = api.put(&format!("{collection}/{name}?dryRun=All"), &named(new))?;
                ensure!([200, 422].contains(&code), "the API server answers {code}: {reply}");
                Ok(json!({
                    "name": name, "operation": "UPDATE", "object": distribution(&named(new)),
                    "oldObject": distribution(&named(old)), "expect": {"allowed": true, "warns": code == 422},
                }))
            };
            cases.extend(revisions.par_iter().map(ask).collect::<Result<Vec<_>>>()?);
        }
    }
    compare(&cases, "warns")
}

fn collection_of(kind: &str) -> String {
    format!("/api/v1/namespaces/shop/{}", plural(kind))
}

fn distribution(resource: &Value) -> Value {
    json!({"apiVersion": "apps.kruise.io/v1alpha1", "kind": "ResourceDistribution", "metadata": {"name": "a"}, "spec": {"resource": resource}})
}

/// Table cases whose expected answers are the API server's.
fn ask_to_create(api: &Client, resources: &[Value]) -> Result<Vec<Value>> {
    let ask = |(number, resource)| {
        let collection = collection_of(text_at(resource, "/kind"));
        let (code, reply) = api.send(&format!("{collection}?dryRun=All"), Some(resource))?;
        ensure!([201, 400, 422].contains(&code), "the API server answers {code}: {reply}");
        let reply: Value = serde_json::from_str(&reply)?;
        let causes = reply.pointer("/details/causes").and_then(Value::as_array).into_iter().flatten();
        let field =
            |cause| format!("spec.resource.{}", text_at(cause, "/field")).trim_end_matches(".[]").to_owned();
        let fields: BTreeSet<_> = causes.map(field).collect();
        // A value that cannot be decoded has code 400, and no field.
        let expect = json!({"allowed": code == 201, "fields": fields, "onlyFields": code == 422});
        Ok(
            json!({"name": format!("dry run {number}"), "checked": "kube-apiserver", "object": distribution(resource), "expect": expect}),
        )
    };
    resources.par_iter().enumerate().map(ask).collect()
}

/// The cases must fall on both sides of `outcome`, or they would prove little.
fn compare(cases: &[Value], outcome: &str) -> Result<()> {
    let module = Module::built(&Entry::named(POLICY)?)?;
    let disagreement = |line: String| {
        Case::of_line("", &line)
            .and_then(|case| judge(&case, &module))
            .err()
            .map(|fault| format!("{fault:#}\n{line:.1500}"))
    };
    let disagreements: Vec<_> = cases.par_iter().map(Value::to_string).filter_map(disagreement).collect();
    let pointer = format!("/expect/{outcome}");
    let count = cases.iter().filter(|case| case.pointer(&pointer) == Some(&json!(true))).count();
    print!("{outcome}: {count} of {} ... ", cases.len());
    ensure!(
        disagreements.is_empty(),
        "{} disagreements:\n{}",
        disagreements.len(),
        disagreements.iter().take(8).cloned().collect::<Vec<_>>().join("\n\n")
    );
    ensure!(count.min(cases.len() - count) > cases.len() / 10, "nearly all inputs have one outcome");
    Ok(())
}
