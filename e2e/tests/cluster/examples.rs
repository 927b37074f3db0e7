//! Each installed policy on its own examples, through the API server.
//!
//! The API server reports only the first of several refusals, and one policy may repair what another
//! would refuse. So a user in the group `only:<policy>` is judged by that policy alone.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::{resource_name, text_at};
use tidegate_e2e::api_server::ApiServer;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::{Guest, Native};
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::policy_server::module_name;
use tidegate_e2e::programs::Ran;
use tidegate_e2e::read_documents;
use tidegate_e2e::session::{Backend, Read};

use crate::{Check, Stage};

/// The flags with which kubectl is judged by no policy.
pub(crate) const UNJUDGED: &str = "--as admin --as-group system:masters --as-group only:none";
/// The policy server answers a list from a watch, which may be a moment behind.
const ATTEMPTS: u32 = 10;

pub(crate) const CHECKS: &[Check<Stage>] =
    &[("each policy gives its examples' verdicts", |stage| of_whole_pack(&stage.api))];

/// The chart's values that switch these policies on, each with its group.
pub(crate) fn values(is_wanted: impl Fn(&Entry) -> bool) -> Result<Value> {
    let of_policy = |policy: Entry| {
        let expression = format!(
            "!has(request.userInfo.groups) || request.userInfo.groups.all(g, !g.startsWith('only:') || g == 'only:{}')",
            policy.name
        );
        (
            policy.name,
            json!({"enabled": true, "matchConditions": [{"name": "only", "expression": expression}]}),
        )
    };
    Ok(json!({"policies": Entry::all()?.into_iter().filter(is_wanted).map(of_policy).collect::<Value>()}))
}

pub(crate) fn of_whole_pack(api: &ApiServer) -> Result<()> {
    let fault = |policy: &Entry| of_policy(api, policy).err().map(|fault| format!("{fault:#}"));
    let faults: Vec<_> = Entry::all()?.iter().filter_map(fault).collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n\n"));
    Ok(())
}

/// The verdicts are those under the installed settings. An example that cannot be sent is named.
pub(crate) fn of_policy(api: &ApiServer, policy: &Entry) -> Result<()> {
    let installed = api.list("clusteradmissionpolicies --selector app.kubernetes.io/instance=tidegate")?;
    let installed = installed.iter().find(|object| module_name(object) == policy.name);
    let installed = installed.with_context(|| format!("{} is not installed", policy.name))?;
    let settings = installed.pointer("/spec/settings").cloned().unwrap_or_else(|| json!({}));

    let mut seen = BTreeSet::new();
    for example in Example::all_of(policy)? {
        let example = Example { settings: settings.clone(), ..example };
        let name = format!("{}/{}", policy.name, example.name());
        let stored = surroundings(&example)?;
        let outcome = match rehearse(api, &example, &stored) {
            Ok(rehearsal) => compare(api, policy, &example, &rehearsal).map(|word| _ = seen.insert(word)),
            Err(reason) => {
                print!("\n    left out {name}: {:.200} ", format!("{reason:#}").trim().replace('\n', " "));
                Ok(())
            }
        };
        // No controller would finish the deletion of a namespace.
        for object in stored.iter().filter(|object| text_at(object, "/kind") != "Namespace") {
            kubectl(api, &format!("delete --ignore-not-found --wait=false {UNJUDGED}"), object)?;
        }
        outcome.context(name)?;
    }
    ensure!(seen.iter().any(|&word| word != "accepted"), "{} objected to none of its examples", policy.name);
    Ok(())
}

/// What must be stored before the example's request: the old object, and what lookups find.
fn surroundings(example: &Example) -> Result<Vec<Value>> {
    let others = read_documents::<Value>(&example.folder.join("manifest.yaml"))?.into_iter().skip(1);
    Ok(others.chain(example.request.get("oldObject").cloned()).collect())
}

/// Makes the namespaces of these objects, and serves the kinds that have no CRD yet.
fn make_room<'o>(api: &ApiServer, objects: impl Iterator<Item = &'o Value>) -> Result<()> {
    let served = api.kubectl("api-resources --output name", "")?.output()?;
    let mut namespaces = BTreeSet::new();
    for object in objects {
        let [api_version, kind, namespace] =
            ["/apiVersion", "/kind", "/metadata/namespace"].map(|at| text_at(object, at));
        if let Some((group, _)) = api_version.split_once('/')
            && !served.lines().any(|name| name == format!("{}.{group}", resource_name(group, kind)))
        {
            api.serve(api_version, kind, !namespace.is_empty())?;
        }
        if !namespace.is_empty() && namespaces.insert(namespace) {
            let ran = api.kubectl(&format!("create namespace {namespace}"), "")?;
            ensure!(ran.succeeded || ran.err.contains("AlreadyExists"), "{}", ran.err);
        }
    }
    Ok(())
}

/// Stores the surroundings, and sends the request past every policy. An error is why it cannot be sent.
fn rehearse(api: &ApiServer, example: &Example, surroundings: &[Value]) -> Result<Ran> {
    let request = &example.request;
    ensure!(request.get("subResource").is_none(), "it is for a subresource");
    ensure!(request.get("object").is_some(), "it is a deletion");
    ensure!(
        text_at(request, "/kind/group") != "admissionregistration.k8s.io",
        "the API server sends webhook configurations to no webhook"
    );
    make_room(api, surroundings.iter().chain(request.get("object")))?;
    let [group, version, resource] =
        ["group", "version", "resource"].map(|part| text_at(request, &format!("/resource/{part}")));
    let stored = api.kubectl(
        &format!("get crd/{resource}.{group} --output jsonpath={{.status.storedVersions[0]}}"),
        "",
    )?;
    ensure!(
        !stored.succeeded || stored.out == version,
        "only the add-on's own webhook can convert {version}"
    );
    for object in surroundings {
        kubectl(api, &format!("apply --validate=false {UNJUDGED}"), object)?.output()?;
        if object.get("status").is_some() {
            kubectl(api, &format!("replace --validate=false --subresource status {UNJUDGED}"), object)?
                .output()?;
        }
    }
    let ran = dry_run(api, example, "none")?;
    ensure!(ran.succeeded, "{}", ran.err);
    Ok(ran)
}

/// The verdict's word, if the cluster gives the verdict that the policy's own code does.
fn compare(api: &ApiServer, policy: &Entry, example: &Example, rehearsal: &Ran) -> Result<&'static str> {
    // The API server fills in defaults before the policy sees the object, and prunes it afterwards.
    let sent = with_object(example, &rehearsal.out)?.request;
    let native = Native(policy.clone());
    let cluster = Arc::new(AsAdmin(example.cluster.clone()));
    let expected = native.validate(&sent, &example.settings, &native.session(cluster))?;
    let expected_object = match &expected.mutated_object {
        Some(mutated) => {
            dry_run(api, &with_object(example, &content(mutated).to_string())?, "none")?.output()?
        }
        None => rehearsal.out.clone(),
    };
    let expected_object = content(&serde_json::from_str(&expected_object)?);

    let attempt = || {
        let Ran { succeeded, out, err } = dry_run(api, example, policy.name)?;
        let is_all_said = expected.said().lines().all(|line| err.contains(line));
        ensure!(succeeded == expected.accepted && is_all_said, "expected {expected:?}, but got: {err}");
        if succeeded {
            let difference = json_patch::diff(&expected_object, &content(&serde_json::from_str(&out)?));
            ensure!(difference.is_empty(), "the object differs by {difference}");
        }
        Ok(expected.word())
    };
    for _ in 1..ATTEMPTS {
        if let Ok(word) = attempt() {
            return Ok(word);
        }
        std::thread::sleep(Duration::from_millis(300));
    }
    attempt()
}

/// An example's cluster, for a user who may do anything, as the one who sends it here may.
struct AsAdmin(Arc<Manifests>);

impl Backend for AsAdmin {
    fn get(&self, read: &Read) -> Result<Value, String> {
        self.0.get(read)
    }

    fn list(&self, read: &Read) -> Result<Vec<Value>, String> {
        self.0.list(read)
    }

    fn can_i(&self, _: &Value) -> Result<bool, String> {
        Ok(true)
    }
}

fn with_object(example: &Example, object: &str) -> Result<Example> {
    let mut example = example.clone();
    *example.request.get_mut("object").context("no object")? = serde_json::from_str(object)?;
    Ok(example)
}

/// An object without what differs from one request to the next.
fn content(object: &Value) -> Value {
    let mut content = object.clone();
    let varying = json!({"uid": null, "creationTimestamp": null, "generation": null, "managedFields": null});
    json_patch::merge(&mut content, &json!({"metadata": varying}));
    content
}

fn dry_run(api: &ApiServer, Example { request, .. }: &Example, judge: &str) -> Result<Ran> {
    let verb = if request.get("oldObject").is_some() { "replace" } else { "create" };
    let user = format!(
        "--as {} --as-group system:masters --as-group only:{judge}",
        text_at(request, "/userInfo/username")
    );
    let object = request.get("object").context("no object")?;
    kubectl(api, &format!("{verb} --dry-run=server --validate=false --output json {user}"), object)
}

fn kubectl(api: &ApiServer, args: &str, object: &Value) -> Result<Ran> {
    api.kubectl(&format!("{args} --filename -"), &object.to_string())
}
