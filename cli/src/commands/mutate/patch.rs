//! Writes the changes as JSON Patches (RFC 6902).
//!
//! A patch holds only the values that a policy wrote. It has no `test` operation and no context, so
//! nothing else of an object, and nothing of a Secret beside it, reaches the output.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Result, bail, ensure};
use json_patch::Patch;
use serde::Serialize;
use serde_json::{Value, json};
use tidegate_rules::kube::split_api_version;

use super::change::Change;
use crate::args::PatchForm;
use crate::objects::Object;
use crate::report::escape;

pub(super) fn write(changes: &[Change], form: PatchForm, out: &mut dyn Write) -> Result<()> {
    match form {
        PatchForm::Json => writeln!(out, "{}", escape::json(&only_patch(changes)?.to_string()))?,
        PatchForm::Lines => changes
            .iter()
            .try_for_each(|change| writeln!(out, "{}", escape::json(&with_identity(change).to_string())))?,
        PatchForm::Kustomize => {
            let patches = kustomize_patches(changes)?;
            match printable_yaml(&json!({"patches": patches}))? {
                Some(field) => write!(out, "{field}")?,
                None => writeln!(out, "patches: {}", escape::yaml(&patches.to_string()))?,
            }
        }
    }
    Ok(())
}

/// Returns `None` if the YAML would hold something that a log must not show as it is.
fn printable_yaml(value: &Value) -> Result<Option<String>> {
    let text = tidegate_yaml::to_string(value)?;
    Ok((escape::yaml(&text) == text).then_some(text))
}

fn patch_of(change: &Change) -> Patch {
    json_patch::diff(&change.before, &change.after)
}

fn only_patch(changes: &[Change]) -> Result<Patch> {
    ensure!(
        changes.len() < 2,
        "{} objects change, and a JSON Patch is for one; use `--patch lines` or `--patch kustomize`",
        changes.len()
    );
    Ok(changes.first().map(patch_of).unwrap_or_default())
}

/// The keys are those of a finding in the JSON report.
fn with_identity(change: &Change) -> Value {
    let Object { id, api_version, source, position, .. } = change.object;
    json!({
        "object": {"apiVersion": api_version, "kind": id.kind, "namespace": id.namespace, "name": id.name},
        "file": source.path.to_string_lossy(),
        "line": position.line,
        "rendered": source.is_rendered,
        "patch": patch_of(change),
    })
}

/// What a kustomization's patch applies to. kustomize reads each field as a regular expression.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Target<'a> {
    group: &'a str,
    version: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<String>,
    name: String,
}

impl<'a> Target<'a> {
    fn of(change: &'a Change) -> Result<Self> {
        let object @ Object { id, api_version, .. } = change.object;
        // A target without a name would match every object of the kind.
        ensure!(
            !id.name.is_empty(),
            "{}: kustomize cannot patch a {} that has no name",
            object.origin(),
            id.kind
        );
        // To kustomize an object that names no namespace is in `default`, whatever `--namespace` says.
        let written = change.before.pointer("/metadata/namespace").and_then(Value::as_str);
        let namespace = written.filter(|namespace| !namespace.is_empty()).unwrap_or("default");
        Ok(Self {
            group: &id.group,
            version: split_api_version(api_version).1,
            kind: &id.kind,
            namespace: (!id.namespace.is_empty()).then(|| regex_for(namespace)),
            name: regex_for(&id.name),
        })
    }
}

/// A regular expression that matches only this text.
fn regex_for(text: &str) -> String {
    let escape = |c: char| r"\.+*?()|[]{}^$".contains(c).then_some('\\');
    text.chars().flat_map(|c| escape(c).into_iter().chain([c])).collect()
}

/// The `patches` field of a kustomization.
fn kustomize_patches(changes: &[Change]) -> Result<Value> {
    let mut targeted = HashMap::new();
    let mut patches = Vec::new();
    for change in changes {
        let target = Target::of(change)?;
        if let Some(earlier) = targeted.insert(target.clone(), change.object) {
            bail!(
                "{} is at {} and at {}, and a kustomization would apply both patches to one object; name one of them",
                earlier.id,
                earlier.origin(),
                change.object.origin()
            );
        }
        patches.push(json!({"target": target, "patch": tidegate_yaml::to_string(&patch_of(change))?}));
    }
    Ok(patches.into())
}
