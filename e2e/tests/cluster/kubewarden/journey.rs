//! From the first push to a cluster with no add-on left. Each check starts where the one before it ended.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::text_at;
use tidegate_e2e::programs::{Daemon, Ran, wait_until};
use tidegate_e2e::{in_repository, policy_server};

use super::pages::{self, Step};
use super::{audit, controller, kubelet};
use crate::{Check, Stage, chart, examples};

/// The release's own PolicyServer.
const SERVER: &str = "tidegate";
const POLICIES: &str = "clusteradmissionpolicies --selector app.kubernetes.io/instance=tidegate";
const CANARY: &str = "policies/rollout-ingress/examples/accepted-nginx-canary/manifest.yaml";
const SYNC: &str = "policies/rollout-ingress-preserve/examples/mutated-sync-drops-the-weights";
const FAULTY: &str = "policies/kubeadm-control-plane/examples/rejected-even-replicas/manifest.yaml";

pub(super) const CHECKS: &[Check<Cluster>] = &[
    ("installing.md pushes and signs the modules", push),
    ("installing.md makes each policy active on a server of its own, rejecting nothing", install),
    ("auditing.md shows the reports, and a Rollout fails once its Ingress is edited", edited_ingress),
    ("after monitor-to-protect.md, each policy gives its examples' verdicts", protect),
    ("going back removes the policies that protected", go_back),
    ("no command of the three pages was left out", nothing_left_out),
    ("with one add-on, its policies enforce and the audit has no error", one_add_on),
    ("with no add-on, an Ingress that a Rollout once claimed can be updated", no_add_on),
];

pub(super) struct Cluster {
    server: Mutex<Option<Daemon>>,
    /// The steps of the pages that have not run yet.
    steps: Mutex<Vec<Step>>,
    _default_server: Daemon,
    _controllers: [Daemon; 2],
    stage: Stage,
}

impl Cluster {
    pub(super) fn start(stage: Stage) -> Result<Self> {
        audit::install(&stage)?;
        let controllers = controller::start(&stage)?;
        Ok(Self {
            server: Mutex::default(),
            steps: Mutex::new(pages::steps()?),
            _default_server: kubelet::roll_out(&stage, "default")?,
            _controllers: controllers,
            stage,
        })
    }

    /// Runs the steps under a heading of the pages, and gives their output.
    fn follow(&self, heading: &str) -> Result<String> {
        let steps: Vec<_> = locked(&self.steps).extract_if(.., |step| step.heading == heading).collect();
        ensure!(!steps.is_empty(), "no page has commands under `{heading}`");
        let mut output = String::new();
        for Step { line, .. } in steps {
            output += &pages::run(&self.stage, &line)?;
            if line.starts_with("helm install") {
                self.restart_server()?;
            }
        }
        Ok(output)
    }

    fn restart_server(&self) -> Result<()> {
        let mut server = locked(&self.server);
        // The old process has to free the Service's port first.
        *server = None;
        *server = Some(kubelet::roll_out(&self.stage, SERVER)?);
        Ok(())
    }

    /// Restarts the server, and waits until every policy is active and protects.
    fn activate(&self) -> Result<()> {
        self.restart_server()?;
        self.stage
            .scratch
            .run(&format!("kubectl wait {POLICIES} --for condition=PolicyActive --timeout 2m"))?;
        self.all_are_in("protect")
    }

    fn all_are_in(&self, mode: &str) -> Result<()> {
        let policies = self.stage.api.list(POLICIES)?;
        ensure!(!policies.is_empty(), "no policy is installed");
        for policy in policies {
            let found =
                ["/spec/policyServer", "/status/policyStatus", "/status/mode"].map(|at| text_at(&policy, at));
            ensure!(found == [SERVER, "active", mode], "{} is {found:?}", text_at(&policy, "/metadata/name"));
        }
        Ok(())
    }

    /// Removes the pack and the other add-ons' CRDs. Then protects with the doctor's values and the named policies.
    fn keep_only(&self, groups: &[&str], is_named: impl Fn(&Entry) -> bool) -> Result<()> {
        let Stage { api, scratch, .. } = &self.stage;
        scratch.run("helm uninstall tidegate --namespace kubewarden")?;
        wait_until(|| api.list(POLICIES).is_ok_and(|policies| policies.is_empty()))?;
        scratch.run(&format!("kubectl wait --for delete policyserver/{SERVER} --timeout 2m"))?;
        for crd in api.list("crds")? {
            let group = text_at(&crd, "/spec/group");
            if !groups.contains(&group) && !["policies.kubewarden.io", "openreports.io"].contains(&group) {
                scratch
                    .run(&format!("kubectl delete --wait=false crd/{}", text_at(&crd, "/metadata/name")))?;
            }
        }
        wait_until(|| api.list("crds").is_ok_and(|crds| !crds.iter().any(is_being_deleted)))?;
        pages::run(&self.stage, "tidegate doctor --registry ghcr.io/you/tidegate --values > values.yaml")?;
        let mut values = examples::values(is_named)?;
        let protect =
            json!({"mode": "protect", "failurePolicy": "Fail", "reviewedEdition": chart::edition()?});
        json_patch::merge(&mut values, &protect);
        chart::helm(&self.stage, "install --values values.yaml", &values.to_string())?.output()?;
        self.activate()
    }

    fn kubectl_file(&self, args: &str, path: &str) -> Result<Ran> {
        self.stage
            .api
            .kubectl(&format!("{args} --filename -"), &std::fs::read_to_string(in_repository(path))?)
    }

    /// A fault gets through, although its policy has seen it.
    fn only_watches(&self) -> Result<()> {
        let faulty = tidegate_e2e::read_document::<Value>(&in_repository(FAULTY))?;
        self.stage
            .api
            .kubectl(&format!("create namespace {}", text_at(&faulty, "/metadata/namespace")), "")?;
        self.kubectl_file("create --dry-run=server", FAULTY)?.output()?;
        let log = self.server_log()?;
        let is_verdict = |line: &str| line.contains("(monitor mode)") && line.contains("spec.replicas");
        ensure!(log.lines().any(is_verdict), "the server logged no verdict:\n{log}");
        Ok(())
    }

    fn server_log(&self) -> Result<String> {
        Ok(String::from_utf8(self.stage.scratch.read("policy-server.log")?)?)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_being_deleted(object: &Value) -> bool {
    object.pointer("/metadata/deletionTimestamp").is_some()
}

/// Whether the audit gave the Rollout `web` this result from `rollout-ingress`.
fn rollout_has(results: &[String], outcome: &str) -> bool {
    let is_ours = |result: &&String| result.starts_with("Rollout/web clusterwide-tidegate-rollout-ingress-");
    results.iter().filter(is_ours).map(|result| result.rsplit(' ').next()).eq([Some(outcome)])
}

fn push(cluster: &Cluster) -> Result<()> {
    let output = cluster.follow("Push the modules")?;
    for policy in Entry::all()? {
        ensure!(output.contains(&format!("{}/{}:v", cluster.stage.registry.prefix, policy.name)), "{output}");
    }
    Ok(())
}

fn install(cluster: &Cluster) -> Result<()> {
    cluster.follow("Install the chart")?;
    cluster.all_are_in("monitor")?;
    cluster.only_watches()
}

fn edited_ingress(cluster: &Cluster) -> Result<()> {
    let stage = &cluster.stage;
    cluster.kubectl_file("create", CANARY)?.output()?;
    let before = audit::scan(stage, SERVER)?;
    ensure!(rollout_has(&before, "pass"), "{before:#?}");
    let shown = cluster.follow("Auditing")?;
    ensure!(shown.contains("report.openreports.io/"), "{shown}");

    let edit = json!([{"op": "replace", "path": "/spec/rules/0/http/paths/0/backend/service/name", "value": "other"}]);
    stage.scratch.run(&format!("kubectl patch ingress/public --type json --patch {edit}"))?;
    let after = audit::scan(stage, SERVER)?;
    cluster.kubectl_file("delete", CANARY)?.output()?;
    ensure!(rollout_has(&after, "fail"), "{after:#?}");
    Ok(())
}

fn protect(cluster: &Cluster) -> Result<()> {
    let mut values = examples::values(|_| true)?;
    let verified = json!({"policyServer": {"extraSpec": {"verificationConfig": "tidegate-signatures"}}});
    json_patch::merge(&mut values, &verified);
    chart::helm(&cluster.stage, "upgrade --reuse-values", &values.to_string())?.output()?;
    cluster.follow("From monitor to protect")?;
    cluster.activate()?;
    ensure!(cluster.server_log()?.contains("verifying policy authenticity"), "no signature was verified");
    examples::of_whole_pack(&cluster.stage.api)
}

fn go_back(cluster: &Cluster) -> Result<()> {
    cluster.follow("Going back")?;
    let api = &cluster.stage.api;
    wait_until(|| api.list(POLICIES).is_ok_and(|policies| !policies.iter().any(is_being_deleted)))?;
    let policies = api.list(POLICIES)?;
    let protecting = policies.iter().filter(|policy| text_at(policy, "/spec/mode") == "protect");
    let protecting: Vec<_> = protecting.map(policy_server::module_name).collect();
    // The page protected this one first, in a revision of its own.
    ensure!(protecting == ["kubeadm-control-plane"], "{protecting:?}");
    let faulty = "---\n{apiVersion: serving.knative.dev/v1, kind: Route, metadata: {name: probe}, spec: {traffic: []}}";
    api.kubectl("create --dry-run=server --filename -", faulty)?.output().map(drop)
}

fn nothing_left_out(cluster: &Cluster) -> Result<()> {
    let steps = locked(&cluster.steps);
    ensure!(steps.is_empty(), "{steps:#?}");
    Ok(())
}

fn one_add_on(cluster: &Cluster) -> Result<()> {
    let is_of_argo = |policy: &Entry| policy.deployment.add_on == "argo-rollouts";
    cluster.keep_only(&["argoproj.io"], is_of_argo)?;
    cluster.kubectl_file("create", CANARY)?.output()?;
    let results = audit::scan(&cluster.stage, SERVER)?;
    cluster.kubectl_file("delete", CANARY)?.output()?;
    ensure!(rollout_has(&results, "pass"), "{results:#?}");
    Entry::all()?
        .into_iter()
        .filter(is_of_argo)
        .try_for_each(|policy| examples::of_policy(&cluster.stage.api, &policy))
}

fn no_add_on(cluster: &Cluster) -> Result<()> {
    cluster.keep_only(&[], |policy| policy.name == "rollout-ingress-preserve")?;
    cluster.kubectl_file("create", &format!("{SYNC}/old.yaml"))?.output()?;
    cluster.stage.scratch.run("kubectl annotate ingress/edge alb.ingress.kubernetes.io/actions.web-root-")?;
    ensure!(cluster.server_log()?.contains("error finding resource"), "the Rollout was not looked up");
    audit::scan(&cluster.stage, SERVER).map(drop)
}
