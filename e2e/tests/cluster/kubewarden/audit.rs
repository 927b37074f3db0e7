//! Kubewarden's audit scanner, under the grants of its own chart and ours.

use anyhow::{Result, ensure};
use serde_json::Value;
use tidegate_catalog::admission::text_at;
use tidegate_e2e::programs::feed;

use super::kubelet;
use crate::Stage;

/// Makes the reports' kinds and the scanner's account, as Kubewarden's charts would.
pub(super) fn install(Stage { api, scratch, .. }: &Stage) -> Result<()> {
    api.serve("openreports.io/v1alpha1", "Report", true)?;
    api.serve("openreports.io/v1alpha1", "ClusterReport", false)?;
    scratch.run("kubectl create serviceaccount audit-scanner --namespace kubewarden")?;
    scratch.run(
        "kubectl create clusterrole read-policies --verb get,list --resource *.policies.kubewarden.io",
    )?;
    scratch.run("kubectl create clusterrole write-reports --verb * --resource *.openreports.io")?;
    for role in ["view", "read-policies", "write-reports"] {
        scratch.run(&format!(
            "kubectl create clusterrolebinding scanner-{role} --clusterrole {role} --serviceaccount kubewarden:audit-scanner"
        ))?;
    }
    Ok(())
}

/// Audits the cluster, and gives each result as `Kind/name policy result`. Fails if anything went unaudited.
pub(super) fn scan(Stage { api, scratch, .. }: &Stage, server: &str) -> Result<Vec<String>> {
    api.account("audit-scanner", api.port())?;
    // No DNS serves the Service's name, which is the only one in the server's certificate.
    let mut scanner = scratch.command(&format!(
        "audit-scanner --report-kind openreports --loglevel info --parallel-resources 2 --insecure-ssl --policy-server-url https://{}",
        kubelet::address(api, server)?
    ));
    let log = feed(scanner.env("KUBECONFIG", scratch.path("audit-scanner.kubeconfig")), "")?.output()?;
    let mut results = Vec::new();
    for report in api.list("reports,clusterreports --all-namespaces")? {
        let [kind, name] = ["/scope/kind", "/scope/name"].map(|at| text_at(&report, at));
        for result in report.get("results").and_then(Value::as_array).into_iter().flatten() {
            let [policy, outcome] = ["/policy", "/result"].map(|at| text_at(result, at));
            ensure!(outcome != "error", "{result}");
            results.push(format!("{kind}/{name} {policy} {outcome}"));
        }
    }
    let complaints: Vec<_> = log.lines().filter(|line| is_complaint(line)).collect();
    ensure!(complaints.is_empty(), "{}", complaints.join("\n"));
    Ok(results)
}

/// A policy or a kind that the scanner gives up on leaves only a line in its log.
fn is_complaint(line: &str) -> bool {
    let level = serde_json::from_str(line).map(|event| text_at(&event, "/level").to_lowercase());
    level.is_ok_and(|level| level != "info") && !line.contains("without validating TLS")
}
