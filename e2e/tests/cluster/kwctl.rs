//! Kubewarden's own command line, beside the test host and the generated files.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::text_at;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::Module;
use tidegate_e2e::programs::feed;
use tidegate_e2e::{in_repository, read_document, read_documents};

use crate::{Check, Stage};

pub(crate) const CHECKS: &[Check<Stage>] = &[
    ("each README's `kwctl run` line gives its example's verdict", readme_lines),
    ("each example, with its replay file, gets the test host's response", examples),
    ("inspect and scaffold agree with the generated files", scaffolds),
    ("it pulls from the registry, verifying the signature", pull),
];

/// Runs kwctl in the repository. Where it would fetch Sigstore's trust root, it gets a local one.
fn kwctl(Stage { scratch, .. }: &Stage, args: &str) -> Result<String> {
    let (verb, rest) = args.split_once(' ').unwrap_or((args, ""));
    let mut kwctl = scratch.command(&format!("kwctl {verb}"));
    if matches!(verb, "run" | "pull") {
        kwctl.arg("--sigstore-trust-config").arg(scratch.path("trust.json"));
    }
    kwctl
        .args(rest.split_whitespace())
        .current_dir(in_repository("."))
        .env("KUBECONFIG", scratch.path("none"));
    feed(&mut kwctl, "")?.output().with_context(|| format!("kwctl {args}"))
}

/// Compares with the test host's response. Two patches are the same if they give the same object.
fn agrees(output: &str, policy: &Entry, example: &Example) -> Result<()> {
    let settled = |mut response: Value| {
        let mut object = json!(example.request.get("object"));
        if let Some(patch) = response.get("patch").and_then(Value::as_str) {
            json_patch::patch(
                &mut object,
                &serde_json::from_slice::<json_patch::Patch>(&BASE64_STANDARD.decode(patch)?)?,
            )?;
        }
        response
            .as_object_mut()
            .context("no response")?
            .retain(|key, value| key != "patch" && !value.is_null());
        Ok::<_, anyhow::Error>((response, object))
    };
    let ours = settled(example.verdict(&Module::built(policy)?)?.admission_response(&example.request)?)?;
    let theirs = settled(serde_json::from_str(output)?)?;
    ensure!(ours == theirs, "{}: the test host gives {ours:#?}, kwctl {theirs:#?}", example.folder.display());
    Ok(())
}

fn readme_lines(stage: &Stage) -> Result<()> {
    for policy in Entry::all()? {
        let lines: Vec<_> =
            policy.definition.readme.lines().filter_map(|line| line.strip_prefix("kwctl ")).collect();
        ensure!(!lines.is_empty(), "the README of {} has no kwctl line", policy.name);
        for line in lines {
            let folder = line
                .split_whitespace()
                .find_map(|word| word.strip_suffix("/request.json"))
                .context("no request")?;
            agrees(&kwctl(stage, line)?, &policy, &Example::read(&in_repository(folder))?)?;
        }
    }
    Ok(())
}

fn examples(stage: &Stage) -> Result<()> {
    for policy in Entry::all()? {
        for example in Example::all_of(&policy)? {
            let files = [
                ("-r", "request.json"),
                ("-s", "settings.yaml"),
                ("--allow-context-aware --replay-host-capabilities-interactions", "replay.yml"),
            ];
            let present = files.iter().filter(|(_, file)| example.folder.join(file).exists());
            let flags: Vec<_> = present
                .map(|(flag, file)| {
                    format!("{flag} policies/{}/examples/{}/{file}", policy.name, example.name())
                })
                .collect();
            agrees(
                &kwctl(stage, &format!("run {} dist/{}.wasm", flags.join(" "), policy.name))?,
                &policy,
                &example,
            )?;
        }
    }
    Ok(())
}

fn scaffolds(stage: &Stage) -> Result<()> {
    for Entry { name, .. } in Entry::all()? {
        let same = |ours: &Value, theirs: &Value, pointers: &[&str]| {
            // Some fields are YAML in a string, and kwctl leaves out an empty list.
            let field = |object: &Value, at| match object.pointer(at) {
                Some(Value::String(text)) if text.contains('\n') => tidegate_yaml::from_str(text).ok(),
                field => field.filter(|field| **field != json!([])).cloned(),
            };
            let different = pointers.iter().find(|at| field(ours, at) != field(theirs, at));
            ensure!(
                different.is_none(),
                "{name}: {different:?} differs between {ours:#} and kwctl's {theirs:#}"
            );
            Ok(())
        };
        let metadata = kwctl(stage, &format!("inspect --output yaml dist/{name}.wasm"))?;
        stage.scratch.write("metadata.yml", &metadata)?;
        let (metadata, questions) =
            (stage.scratch.path("metadata.yml"), format!("policies/{name}/questions-ui.yml"));
        let package =
            kwctl(stage, &format!("scaffold artifacthub -m {} -q {questions}", metadata.display()))?;
        let fields = [
            "/version",
            "/name",
            "/displayName",
            "/description",
            "/license",
            "/containersImages",
            "/keywords",
        ];
        let annotations = ["mutation", "rules", "contextAwareResources", "questions-ui"]
            .map(|key| format!("/annotations/kubewarden~1{key}"));
        let ours = read_document(&in_repository(format!("artifacthub/{name}/artifacthub-pkg.yml")))?;
        same(
            &ours,
            &tidegate_yaml::from_str(&package)?,
            &[&fields[..], &annotations.each_ref().map(String::as_str)].concat(),
        )?;

        let trust = stage.scratch.path("trust.json");
        let manifest = kwctl(
            stage,
            &format!(
                "scaffold manifest --sigstore-trust-config {} -t ClusterAdmissionPolicy --allow-context-aware dist/{name}.wasm",
                trust.display()
            ),
        )?;
        let ours = read_documents::<Value>(&in_repository(format!("policies/{name}/policy.yaml")))?
            .pop()
            .unwrap_or_default();
        same(
            &ours,
            &tidegate_yaml::from_str(&manifest)?,
            &["/metadata", "/spec/rules", "/spec/mutating", "/spec/contextAwareResources", "/spec/settings"],
        )?;
    }
    Ok(())
}

fn pull(stage: &Stage) -> Result<()> {
    let Stage { scratch, registry, .. } = stage;
    let tagged = registry.reference("kubeadm-control-plane")?.split('@').next().unwrap_or_default();
    let [sources, key] = ["sources.yml", "cosign.pub"].map(|name| scratch.path(name).display().to_string());
    kwctl(stage, &format!("pull --sources-path {sources} --verification-key {key} registry://{tagged}"))?;
    let request = "policies/kubeadm-control-plane/examples/rejected-even-replicas/request.json";
    let response: Value = serde_json::from_str(&kwctl(
        stage,
        &format!("run --sources-path {sources} -r {request} registry://{tagged}"),
    )?)?;
    ensure!(text_at(&response, "/status/message").starts_with("spec.replicas"), "{response}");
    Ok(())
}
