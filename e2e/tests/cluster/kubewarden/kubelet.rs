//! Plays the kubelet for a PolicyServer: one process stands for all the Pods of its Deployment.

use std::net::TcpStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_catalog::admission::text_at;
use tidegate_e2e::api_server::ApiServer;
use tidegate_e2e::programs::{Daemon, free_port, wait_until};

use crate::Stage;

const SERVICE_PORT: u16 = 443;
const CONFIG_VERSION: &str = "/metadata/labels/kubewarden~1config-version";
/// The controller rewrites the Deployment for each policy that changes, and only the last is worth a start.
const SETTLING: Duration = Duration::from_secs(4);

/// Starts the server that the controller has described, and reports its Pods as ready.
pub(super) fn roll_out(stage: &Stage, server: &str) -> Result<Daemon> {
    let Stage { api, scratch, .. } = stage;
    let template = settled_template(api, server)?;
    let root = scratch.path(&format!("pod-{server}-{}", text_at(&template, CONFIG_VERSION)));
    for mount in items(&template, "/spec/containers/0/volumeMounts") {
        let volume = items(&template, "/spec/volumes").find(|volume| volume.get("name") == mount.get("name"));
        let folder = root.join(text_at(mount, "/mountPath").trim_start_matches('/'));
        fill(api, volume.context("a mount has no volume")?, &folder)?;
    }

    let (account, address) = (text_at(&template, "/spec/serviceAccountName"), address(api, server)?);
    api.account(account, api.port())?;
    let mut command = scratch.command(&format!(
        "policy-server --addr {address} --port {SERVICE_PORT} --readiness-probe-port {} --sigstore-trust-config trust.json",
        free_port()?
    ));
    for variable in items(&template, "/spec/containers/0/env") {
        let value = text_at(variable, "/value");
        let value = value.strip_prefix('/').map_or_else(|| value.into(), |path| root.join(path));
        command.env(text_at(variable, "/name"), value);
    }
    command.env("KUBECONFIG", scratch.path(&format!("{account}.kubeconfig")));
    let process = scratch.start(&mut command, || TcpStream::connect((&*address, SERVICE_PORT)).is_ok())?;

    wait_until(|| report_ready(api, server, text_at(&template, CONFIG_VERSION)).unwrap_or(false))
        .context("the Deployment does not roll out")?;
    Ok(process)
}

/// The address of a PolicyServer's Service.
pub(super) fn address(api: &ApiServer, server: &str) -> Result<String> {
    let service = api.get(&format!("service/policy-server-{server} --namespace kubewarden"))?;
    Ok(text_at(&service, "/spec/clusterIP").to_owned())
}

/// The Deployment's Pod template, once it has stopped changing.
fn settled_template(api: &ApiServer, server: &str) -> Result<Value> {
    let mut last = None;
    wait_until(|| {
        let deployment = api.get(&format!("deployment/policy-server-{server} --namespace kubewarden"));
        let template = deployment.ok().and_then(|deployment| deployment.pointer("/spec/template").cloned());
        let is_settled = template.is_some() && template == last;
        if !is_settled {
            last = template;
            std::thread::sleep(SETTLING);
        }
        is_settled
    })?;
    last.context("the controller makes no Deployment")
}

/// Writes the files of a volume.
fn fill(api: &ApiServer, volume: &Value, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let (kind, name) = match (text_at(volume, "/configMap/name"), text_at(volume, "/secret/secretName")) {
        ("", "") => return Ok(()),
        ("", name) => ("secret", name),
        (name, _) => ("configMap", name),
    };
    let source = api.get(&format!("{kind}/{name} --namespace kubewarden"))?;
    for (key, value) in source.get("data").and_then(Value::as_object).into_iter().flatten() {
        let renamed = items(volume, &format!("/{kind}/items")).find(|item| text_at(item, "/key") == key);
        let text = value.as_str().unwrap_or_default();
        let content = if kind == "secret" { BASE64_STANDARD.decode(text)? } else { text.into() };
        std::fs::write(folder.join(renamed.map_or(key.as_str(), |item| text_at(item, "/path"))), content)?;
    }
    Ok(())
}

/// Marks the Pods of this version as ready. Returns whether all Pods were so already.
fn report_ready(api: &ApiServer, server: &str, version: &str) -> Result<bool> {
    let pods =
        api.list(&format!("pods --namespace kubewarden --selector kubewarden/policy-server={server}"))?;
    let is_current = |pod: &Value| text_at(pod, CONFIG_VERSION) == version;
    let is_running = |pod: &Value| text_at(pod, "/status/phase") == "Running";
    let ready = json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
    for pod in pods.iter().filter(|pod| is_current(pod) && !is_running(pod)) {
        let name = text_at(pod, "/metadata/name");
        api.kubectl(
            &format!("patch pod/{name} --namespace kubewarden --subresource status --patch {ready}"),
            "",
        )?
        .output()?;
    }
    Ok(!pods.is_empty() && pods.iter().all(|pod| is_current(pod) && is_running(pod)))
}

fn items<'v>(value: &'v Value, pointer: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    value.pointer(pointer).and_then(Value::as_array).into_iter().flatten()
}
