//! Kubewarden, the add-ons, the grants and the policies.

use rstest::rstest;
use serde_json::{Value, json};

use super::cluster::{Cluster, assert_finds, controller};
use super::{FAULT, NOT_CHECKED};

/// Exit code 1 with this one fault, or else a clean run.
#[track_caller]
fn assert_fault(cluster: &Cluster, fault: Option<&str>) {
    let expected = Vec::from_iter(fault.map(|text| (FAULT, text)));
    assert_finds(&cluster.doctor(""), i32::from(fault.is_some()), &expected);
}

#[test]
fn without_kubewarden_there_are_no_values() {
    let mut cluster = Cluster::fresh();
    cluster.remove_group("kubewarden.io");
    assert_fault(&cluster, Some("does not serve Kubewarden's API"));
    let ran = cluster.doctor("--values");
    assert_eq!((ran.code, &*ran.out), (1, ""));
}

#[test]
fn crds_alone_are_not_kubewarden() {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.deployments.clear();
    let expected = [
        (FAULT, "no Deployment"),
        (NOT_CHECKED, "cannot be compared"),
        (NOT_CHECKED, "namespace is not known"),
    ];
    assert_finds(&cluster.doctor(""), 1, &expected);
}

#[rstest]
#[case::oldest("v1.33.0", "v1.33.0", None)]
#[case::old_controller("v1.32.9", "v1.33.0", Some("Kubewarden 1.32, in the namespace `kw`, is too old"))]
#[case::old_server("v1.33.0", "v1.9.0", Some("older than 1.33"))]
#[case::newer_server("v1.33.0", "v1.34.1", None)]
#[case::server_too_new("v1.34.2", "v1.35.0", Some("refuses every lookup under a controller of 1.34"))]
#[case::both_new("v1.35.0", "v1.36.0-beta.1@sha256:00", None)]
fn versions(#[case] of_controller: &str, #[case] of_server: &str, #[case] fault: Option<&str>) {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.deployments =
        vec![controller(&format!("images.test:5000/kubewarden-controller:{of_controller}"))];
    cluster.servers[1]["spec"]["image"] = json!(format!("images.test:5000/policy-server:{of_server}"));
    assert_fault(&cluster, fault);
}

#[test]
fn a_label_gives_the_version_that_a_tag_does_not() {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.deployments = vec![controller("images.test/controller:latest")];
    assert_finds(
        &cluster.doctor(""),
        0,
        &[(NOT_CHECKED, "gives its version"), (NOT_CHECKED, "cannot be compared")],
    );
    cluster.deployments[0]["metadata"]["labels"]["app.kubernetes.io/version"] = json!("v1.35.0");
    assert_fault(&cluster, None);
}

#[rstest]
#[case::secret("imagePullSecret", json!("login"))]
#[case::insecure("insecureSources", json!(["other.test"]))]
#[case::authorities("sourceAuthorities", json!({"other.test": ["PEM"]}))]
fn an_own_server_inherits_nothing(#[case] field: &str, #[case] value: Value) {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.servers[0]["spec"][field] = value.clone();
    assert_fault(&cluster, Some(&format!("`own` lacks what `default` has in `{field}`")));
    assert_eq!(cluster.values("")["policyServer"]["extraSpec"], json!({field: value}));
    cluster.servers[1]["spec"][field] = value;
    assert_fault(&cluster, None);
}

#[test]
fn an_audited_version_must_be_served() {
    let mut cluster = Cluster::with(&["kubeadm-control-plane", "kubeadm-control-plane-defaults"]);
    let resources = cluster.served.remove("controlplane.cluster.x-k8s.io/v1beta2").unwrap();
    assert_fault(&cluster, Some("for: kubeadm-control-plane help: install that resource's CRD"));
    cluster.served.insert("controlplane.cluster.x-k8s.io/v1beta1".to_owned(), resources);
    assert_fault(&cluster, Some("auditedVersions: {controlplane.cluster.x-k8s.io: v1beta1}"));
    assert_eq!(cluster.values("")["auditedVersions"], json!({"controlplane.cluster.x-k8s.io": "v1beta1"}));
    cluster.policies[0]["spec"]["rules"][0]["apiVersions"] = json!(["v1beta1"]);
    assert_fault(&cluster, None);
}

#[rstest]
#[case::list("rollout-ingress", json!({}), "kw:own list", Some("`kw/own` may not `list rollouts.argoproj.io`, so each such lookup holds a worker"))]
#[case::lists_are_off("rollout-ingress", json!({"allowLists": false}), "kw:own list|watch", None)]
#[case::gets_remain("rollout-ingress", json!({"allowLists": false}), "kw:own networking", Some("`get ingresses.networking.k8s.io`"))]
#[case::another_account("rollout-ingress", json!({}), "kw:shared .", None)]
#[case::scanner("rollout-ingress", json!({}), "kw:scanner .", Some("audit scanner's ServiceAccount `kw/scanner` may not `list rollouts"))]
#[case::not_audited("rollout-ingress-preserve", json!({}), "kw:scanner .", None)]
#[case::by_name("knative-route", json!({}), "kw:own config-network", Some("`get configmaps/config-network`"))]
#[case::reads_nothing("resource-distribution", json!({}), "kw:own .", None)]
#[case::reads_when("resource-distribution", json!({"requireAuthorPermission": true}), "kw:own .", Some("`create subjectaccessreviews"))]
fn grants(#[case] policy: &str, #[case] settings: Value, #[case] refused: &str, #[case] fault: Option<&str>) {
    let mut cluster = Cluster::with(&[policy]);
    cluster.policies[0]["spec"]["settings"] = settings;
    cluster.files.write("refused", refused);
    assert_fault(&cluster, fault);
}

#[test]
fn a_server_without_an_account_runs_as_default() {
    let mut cluster = Cluster::with(&["rollout-ingress-preserve"]);
    cluster.servers[1]["spec"]["serviceAccountName"] = Value::Null;
    cluster.files.write("refused", "kw:default .");
    assert_fault(&cluster, Some("`kw/default` may not"));
}

#[test]
fn reviews_that_are_forbidden_silence_only_the_grants() {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.files.write("create.error", "subjectaccessreviews is forbidden");
    cluster.policies[0]["status"] = json!({"policyStatus": "pending"});
    let ran = cluster.doctor("");
    assert_finds(&ran, 1, &[(NOT_CHECKED, "is forbidden"), (FAULT, "`pending`")]);
    assert!(!ran.out.contains("has each grant"));
}

#[rstest]
#[case::pending(json!({"status": {"policyStatus": "pending"}}), Some("kubectl logs --namespace kw"))]
#[case::no_status(json!({"status": null}), Some("no status"))]
#[case::old_pods_answer(json!({"status": {"conditions": [{"type": "PolicyUniquelyReachable", "status": "False"}]}}), Some("newest pods"))]
#[case::new_pods_answer(json!({"status": {"conditions": [{"type": "PolicyUniquelyReachable", "status": "True"}]}}), None)]
#[case::bad_setting(json!({"status": null, "spec": {"settings": {"knativeNamespac": "a"}}}), Some("knativeNamespace"))]
#[case::no_kinds(json!({"spec": {"contextAwareResources": null}}), Some("`{apiVersion: v1, kind: Service}`"))]
fn policies(#[case] change: Value, #[case] fault: Option<&str>) {
    let mut cluster = Cluster::with(&["knative-route"]);
    json_patch::merge(&mut cluster.policies[0], &change);
    assert_fault(&cluster, fault);
}

#[test]
fn a_policy_that_reads_nothing_needs_no_kinds() {
    let mut cluster = Cluster::with(&["shoot-hibernation"]);
    cluster.policies[0]["spec"]["contextAwareResources"] = json!([]);
    assert_fault(&cluster, None);
    cluster.policies[0]["spec"]["settings"] = json!({"constraintSource": "cluster"});
    assert_fault(&cluster, Some("kind: MutatingWebhookConfiguration"));
}

#[test]
fn a_policy_needs_its_server() {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.servers.pop();
    assert_finds(
        &cluster.doctor(""),
        1,
        &[(NOT_CHECKED, "ServiceAccount"), (FAULT, "no PolicyServer `own`")],
    );
}

#[test]
fn another_teams_policy_is_left_alone() {
    let mut cluster = Cluster::with(&["rollout-ingress"]);
    cluster.policies.push(
        json!({"metadata": {"name": "knative-route"}, "spec": {"module": "a.test/theirs:v1", "rules": [{}]}}),
    );
    assert_fault(&cluster, None);
}
