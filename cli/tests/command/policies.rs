//! The choice of policies, and waivers.

use rstest::rstest;

use crate::repo::{Repo, WEBHOOK_ON_NODES, deployed, knative_service, replicas};

const FAULT: &str = "a.yaml 5 3 kubeadm/replicas";
const IN_PROD: &str = "namespaceSelector: {matchExpressions: [{key: env, operator: In, values: [prod]}]}";

fn with_policy(spec: &str) -> Repo {
    Repo::with(&[("a.yaml", &replicas("2")), ("policy.yaml", &deployed("kubeadm-control-plane", spec))])
}

#[rstest]
#[case::monitor_mode_is_no_softer("mode: monitor", 1)]
#[case::other_rules(
    "rules: [{apiGroups: [apps], apiVersions: [v1], resources: ['*'], operations: ['*']}]",
    0
)]
#[case::object_selector("objectSelector: {matchLabels: {team: a}}", 0)]
#[case::namespace_by_name(
    "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [default]}]}",
    0
)]
#[case::kubewarden_drops_match_labels("namespaceSelector: {matchLabels: {env: prod}}", 1)]
fn the_manifest_decides_what_is_sent(#[case] spec: &str, #[case] code: i32) {
    assert_eq!(with_policy(spec).check("a.yaml --policies policy.yaml").code, code);
}

#[test]
fn a_fault_that_several_policies_and_requests_see_is_one_finding() {
    let service = knative_service("web", "", "");
    let repo = Repo::with(&[
        ("old/a.yaml", &service),
        ("new/a.yaml", &service.replace("{name: web}", "{name: web, labels: {a: 1}}")),
    ]);
    for args in ["new", "new --base old"] {
        repo.check(args).assert(1, &["new/a.yaml 4 32 common/wrong-type"]);
    }
}

#[test]
fn one_module_may_be_deployed_twice() {
    let on = |resource: &str, on_missing: &str| {
        let rules = format!(
            "[{{apiGroups: [serving.knative.dev], apiVersions: [v1], resources: [{resource}], operations: [CREATE]}}]"
        );
        deployed("knative-route", &format!("rules: {rules}, settings: {{onMissingReference: {on_missing}}}"))
    };
    let repo = Repo::with(&[("a.yaml", &knative_service("web", "", "{revisionName: gone, percent: 100}"))]);
    for (second, code) in [("routes", 0), ("services", 1)] {
        repo.write("policy.yaml", [on("services", "warn"), on(second, "deny")].join("---\n"));
        repo.check("a.yaml --policies policy.yaml").assert(code, &["a.yaml 7 14 knative/missing-target"]);
    }
}

#[test]
fn a_namespace_selector_needs_the_namespace() {
    let repo = with_policy(IN_PROD);
    repo.check("a.yaml --policies policy.yaml")
        .assert_one("notChecked", "Namespace `default` is not among the manifests");
    repo.write(
        "ns.yaml",
        "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {env: prod}}}",
    );
    repo.check("a.yaml --policies policy.yaml --context ns.yaml").assert(1, &[FAULT]);
}

#[rstest]
#[case::bad_settings("--policies policy.yaml", "relase: unknown name; did you mean `release`?")]
#[case::no_policy("--policies a.yaml", "holds no ClusterAdmissionPolicy")]
#[case::misspelt_name("--skip webhook-safty", "did you mean `webhook-safety`?")]
fn a_bad_choice_fails_the_run(#[case] args: &str, #[case] expected: &str) {
    let ran = with_policy("settings: {relase: v1.2}").run(&format!("check a.yaml {args}"));
    assert!(ran.code == 2 && ran.err.contains(expected), "{}", ran.err);
}

#[test]
fn remediation_runs_only_when_asked_for_and_before_validation() {
    let repo = Repo::with(&[("a.yaml", WEBHOOK_ON_NODES)]);
    let codes = ["", "--skip webhook-safety", "--only webhook-safety,webhook-remediation"]
        .map(|args| repo.check(args).code);
    assert_eq!(codes, [1, 0, 0]);
}

#[rstest]
#[case::with_a_reason("kubeadm/replicas: a lab cluster", 0)]
#[case::another_rule("kubeadm/version: a lab cluster", 1)]
#[case::no_reason("kubeadm/replicas", 2)]
#[case::unknown_rule("kubeadm/replica: a lab cluster", 2)]
fn an_annotation_waives_one_rule(#[case] waiver: &str, #[case] code: i32) {
    let text = replicas("2").replacen(
        "{name: prod}",
        &format!("{{name: prod, annotations: {{tidegate/waive: '{waiver}'}}}}"),
        1,
    );
    assert_eq!(Repo::with(&[("a.yaml", &text)]).check("").code, code);
}

#[test]
fn a_file_waives_one_rule_on_one_object() {
    let repo = Repo::with(&[("a.yaml", &replicas("2"))]);
    let waiver = |name| {
        format!(
            "- {{rule: kubeadm/replicas, kind: KubeadmControlPlane, name: {name}, reason: a lab cluster}}"
        )
    };
    repo.write("waivers.yaml", waiver("prod"));
    assert_eq!(repo.check("--waivers waivers.yaml").json["waived"][0]["reason"], "a lab cluster");
    repo.check("--waivers waivers.yaml").assert(0, &[]);
    repo.write("waivers.yaml", waiver("dev"));
    repo.check("--waivers waivers.yaml").assert(1, &[FAULT]);
    repo.check("--waivers waivers.yaml").assert_one("notices", "matched nothing");
}

#[rstest]
#[case::the_same_in_both("", "finds this too")]
#[case::only_gardeners("  objectSelector: {matchLabels: {origin: gardener}}\n", "which accepts this")]
fn a_webhooks_finding_names_its_profile_and_the_other(#[case] selector: &str, #[case] effect: &str) {
    let webhook = format!("{}  timeoutSeconds: 3\n{selector}", WEBHOOK_ON_NODES.replace("nodes", "pods"));
    let repo = Repo::with(&[
        ("a.yaml", &webhook),
        ("policy.yaml", &deployed("webhook-safety", "settings: {profile: kubernetes}")),
    ]);
    let help = repo.check("a.yaml").json["findings"][0]["help"].to_string();
    let choice = "`policies: {webhook-safety: {settings: {profile: kubernetes}}}` in `.tidegate.yaml`";
    assert!(["profile `gardener`", choice, effect].iter().all(|part| help.contains(part)), "{help}");
    assert_eq!(repo.check("a.yaml --policies policy.yaml").code, i32::from(selector.is_empty()));
}
