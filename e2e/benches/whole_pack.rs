//! What the whole pack costs a cluster: a server-side dry run, and the policy server's start and memory.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::{plural, text_at};
use tidegate_e2e::api_server::{ApiServer, Client};
use tidegate_e2e::policy_server::{self, file_url, module_name};
use tidegate_e2e::programs::{Daemon, Scratch, feed, free_port, is_installed, is_listening, wait_until};
use tidegate_e2e::{in_repository, read_documents};

const SAMPLES: usize = 500;
const TARGET: f64 = 1.5;
/// Each namespace has its own webhooks, so the three can take turns and noise falls on all alike.
const NAMESPACES: [&str; 3] = ["pack", "nothing", "bare"];
/// The first object of each is sent. The others are stored, so that its lookups find them.
const WORKLOADS: [(&str, &str); 2] = [
    ("A Rollout", "rollout-ingress/examples/accepted-nginx-canary"),
    ("A Knative Service", "knative-route-tls/examples/accepted-wildcard"),
];

fn main() -> Result<()> {
    let programs = ["policy-server", "kube-apiserver", "etcd", "kubectl", "helm"];
    if let Some(missing) = programs.into_iter().find(|program| !is_installed(program)) {
        println!("{missing} is not on PATH, so the whole pack was not measured on an API server");
        return Ok(());
    }
    let scratch = Scratch::new()?;
    let api = ApiServer::start(&scratch)?;
    for namespace in NAMESPACES {
        scratch.run(&format!("kubectl create namespace {namespace}"))?;
    }
    let pack = install_chart(&api, &scratch)?;
    api.policy_server_account()?;
    println!("On {}", policy_server::version(&scratch)?);
    let _floor = serve("One module that does nothing", &api, &scratch, &[do_nothing()])?;
    let server = serve(&format!("The whole pack, {} modules", pack.len()), &api, &scratch, &pack)?;

    let admin = api.admin()?;
    let faulty = json!({"apiVersion": "serving.knative.dev/v1", "kind": "Route", "metadata": {"name": "probe"}, "spec": {"traffic": []}});
    wait_until(|| dry_run(&admin, &faulty, "pack").is_err_and(|error| error.to_string().contains("denied")))?;

    println!("The median of {SAMPLES} server-side dry runs; the target is {TARGET} times");
    for (title, example) in WORKLOADS {
        let [pack, nothing, bare] = medians(&admin, &store_surroundings(&api, example)?)?;
        let ratio = pack.div_duration_f64(nothing);
        println!(
            "  {title:20}{pack:8.1?} against {nothing:8.1?}: {ratio:.2}, {}   {bare:8.1?} with no webhook",
            if ratio <= TARGET { "met" } else { "missed" }
        );
    }
    println!("After those, the pack's server holds {}", memory(&server)?);
    Ok(())
}

/// Applies the chart's grants, and gives every policy in protect mode, for the namespace `pack`.
fn install_chart(api: &ApiServer, scratch: &Scratch) -> Result<Vec<Value>> {
    let enabled = |policy: &Entry| {
        (policy.name, json!({"enabled": true, "reviewedEdition": policy.deployment.gained.values().max()}))
    };
    let mut values = json!({"mode": "protect", "namespaceSelector": selector("pack")});
    json_patch::merge(
        &mut values,
        &json!({"policies": Entry::all()?.iter().map(enabled).collect::<Value>()}),
    );
    let mut helm = scratch.command("helm template tidegate --namespace kubewarden --values -");
    let manifests = feed(helm.arg(in_repository("charts/tidegate")), &values.to_string())?.output()?;
    api.apply(&manifests)?.output()?;

    let mut policies = api.list("clusteradmissionpolicies")?;
    for policy in &mut policies {
        let module = file_url(&format!("dist/{}.wasm", module_name(policy)));
        json_patch::merge(policy, &json!({"spec": {"module": module}}));
    }
    Ok(policies)
}

fn do_nothing() -> Value {
    let rule = json!({"apiGroups": ["argoproj.io", "serving.knative.dev"], "apiVersions": ["*"], "resources": ["*"], "operations": ["CREATE"]});
    json!({
        "metadata": {"name": "do-nothing"},
        "spec": {"module": file_url("target/modules/do-nothing.wasm"), "rules": [rule], "namespaceSelector": selector("nothing")},
    })
}

fn selector(namespace: &str) -> Value {
    json!({"matchLabels": {"kubernetes.io/metadata.name": namespace}})
}

/// Starts a server with its webhooks, and prints what the start took.
fn serve(title: &str, api: &ApiServer, scratch: &Scratch, policies: &[Value]) -> Result<Daemon> {
    let port = free_port()?;
    let mut command =
        policy_server::command(scratch, &policies.iter().map(policy_server::entry).collect(), port)?;
    command.args(["--cert-file=tls.crt", "--key-file=tls.key", "--log-level=warn"]);
    let start = Instant::now();
    let server = scratch.start(&mut command, || is_listening(port))?;
    println!("  {title:32}listens after {:.1?}, and holds {}", start.elapsed(), memory(&server)?);
    policy_server::register(api, scratch, policies, port)?;
    Ok(server)
}

fn memory(server: &Daemon) -> Result<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id()))?;
    let mebibytes = |field: &str| -> Result<u64> {
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
        Ok(value.context("the kernel reports no memory")?.trim().parse::<u64>()? / 1024)
    };
    Ok(format!("{} MiB, at most {} MiB", mebibytes("VmRSS:")?, mebibytes("VmHWM:")?))
}

/// Gives the example's own object. Those of its namespace go to `pack`.
fn store_surroundings(api: &ApiServer, example: &str) -> Result<Value> {
    let mut objects =
        read_documents::<Value>(&in_repository(format!("policies/{example}/manifest.yaml")))?.into_iter();
    let subject = objects.next().context("the example is empty")?;
    let home = text_at(&subject, "/metadata/namespace");
    for object in objects {
        let moved = object.to_string().replace(home, "pack");
        api.apply(&moved)?.output()?;
        if object.get("status").is_some() {
            api.kubectl("replace --subresource status --filename -", &moved)?.output()?;
        }
    }
    Ok(subject)
}

fn medians(admin: &Client, object: &Value) -> Result<[Duration; 3]> {
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..SAMPLES {
        for (namespace, times) in NAMESPACES.into_iter().zip(&mut times) {
            times.push(dry_run(admin, object, namespace)?);
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable(SAMPLES / 2).1))
}

/// How long the API server takes to accept the object.
fn dry_run(admin: &Client, object: &Value, namespace: &str) -> Result<Duration> {
    let mut object = object.clone();
    json_patch::merge(&mut object, &json!({"metadata": {"namespace": namespace}}));
    let (api_version, resource) = (text_at(&object, "/apiVersion"), plural(text_at(&object, "/kind")));
    let path = format!("/apis/{api_version}/namespaces/{namespace}/{resource}?dryRun=All");
    let start = Instant::now();
    let (code, reply) = admin.send(&path, Some(&object))?;
    ensure!(code == 201, "the API server answers {code}: {reply}");
    Ok(start.elapsed())
}
