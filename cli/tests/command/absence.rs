//! When an object that the files lack is a finding, and how it is said when it is not.

use rstest::rstest;
use serde_json::json;

use crate::repo::{ROLLOUT, Repo, deployed, knative_service};

const MISSING: &str = "a/r.yaml 9 32 argo/ingress-exists";

fn other_ingress(namespace: &str) -> String {
    format!(
        "{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: other, namespace: {namespace}}}}}"
    )
}

#[rstest]
#[case::rollout(ROLLOUT)]
#[case::knative_service(&knative_service("web", "", "{latestRevision: true, percent: 100, tag: beta}"))]
fn a_sound_object_alone_passes_strict(#[case] object: &str) {
    let checked = Repo::with(&[("a.yaml", object)]).check("--strict");
    checked.assert(0, &[]);
    assert_ne!(checked.json["notChecked"], json!([]));
}

#[rstest]
#[case::same_namespace("b/i.yaml", "default", &[MISSING])]
#[case::same_folder("a/i.yaml", "shop", &[MISSING])]
#[case::another_teams("b/i.yaml", "shop", &[])]
fn another_of_the_kind_nearby_makes_it_a_warning(
    #[case] file: &str,
    #[case] namespace: &str,
    #[case] expected: &[&str],
) {
    Repo::with(&[("a/r.yaml", ROLLOUT), (file, &other_ingress(namespace))]).check("").assert(0, expected);
}

#[rstest]
#[case::the_one_meant("public", &[MISSING])]
#[case::another("other", &[])]
fn so_does_its_name_under_a_twin_kind(#[case] name: &str, #[case] expected: &[&str]) {
    let legacy = format!("{{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {{name: {name}}}}}");
    Repo::with(&[("a/r.yaml", ROLLOUT), ("a/i.yaml", &legacy)]).check("").assert(0, expected);
}

#[test]
fn so_does_a_context_and_deny_makes_it_an_error() {
    let policy = deployed("rollout-ingress", "settings: {onMissingReference: deny}");
    let repo = Repo::with(&[("a/r.yaml", ROLLOUT), ("live.yaml", ""), ("policy.yaml", &policy)]);
    repo.check("a --only rollout-ingress --context live.yaml").assert(0, &[MISSING]);
    repo.check("a --policies policy.yaml").assert(1, &[MISSING]);
}

#[test]
fn a_name_that_no_cluster_can_have_is_always_a_finding() {
    let checked = Repo::with(&[("a/r.yaml", &ROLLOUT.replace("public", "Public"))]).check("");
    assert!(checked.json["findings"].to_string().contains("`Public`"), "{:#}", checked.json);
}

#[test]
fn a_kind_is_named_once_and_its_objects_on_request() {
    let rollouts = ["one", "two", "three"].map(|name| ROLLOUT.replace("web", name).replace("public", name));
    let repo = Repo::with(&[("a.yaml", &rollouts.join("---\n"))]);
    let questions = &repo.check("--only rollout-ingress").json["notChecked"];
    assert_eq!(
        json!([questions[0]["count"], questions[0]["places"][2]["object"]["name"], questions[1]]),
        json!([3, "three", null])
    );
    let [brief, verbose] =
        ["", "-v"].map(|flag| repo.run(&format!("check --only rollout-ingress {flag}")).out);
    assert!(
        brief.lines().count() == 2 && brief.contains("kubectl get ingresses.networking.k8s.io -A"),
        "{brief}"
    );
    assert!(verbose.contains("Ingress `three`"), "{verbose}");
}

#[test]
fn a_config_map_of_knative_is_named_once_though_the_files_hold_others() {
    let tagged = |name| knative_service(name, "", "{latestRevision: true, percent: 100, tag: beta}");
    let own = "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}";
    let checked =
        Repo::with(&[("a.yaml", &(tagged("web") + &tagged("api"))), ("b.yaml", own)]).check("--strict");
    checked.assert(0, &[]);
    checked.assert_one("notChecked", "config-domain");
    checked.assert_one("notChecked", "config-network");
}

#[rstest]
#[case::its_stable_service("alb: {ingress: public, servicePort: 80}", "warn", &[])]
#[case::one_of_several("alb: {ingresses: [other, public], servicePort: 80}", "warn", &[])]
#[case::another_action("alb: {ingress: public, rootService: root, servicePort: 80}", "warn", &["i.yaml 4 8 alb/missing-action"])]
#[case::another_ingress("alb: {ingress: other, servicePort: 80}", "warn", &["i.yaml 4 8 alb/missing-action"])]
#[case::the_cluster_would_refuse("alb: {ingress: public, servicePort: 80}", "deny", &["i.yaml 4 8 alb/missing-action"])]
fn an_alb_action_that_a_rollout_writes_is_not_missed(
    #[case] router: &str,
    #[case] setting: &str,
    #[case] expected: &[&str],
) {
    let ingress = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: public}\n\
                   spec: {defaultBackend: {service: {name: stable, port: {name: use-annotation}}}, ingressClassName: alb}";
    let repo = Repo::with(&[
        ("i.yaml", ingress),
        ("r.yaml", &ROLLOUT.replace("nginx: {stableIngress: public}", router)),
        ("policy.yaml", &deployed("alb-annotations", &format!("settings: {{onMissingAction: {setting}}}"))),
    ]);
    for args in ["i.yaml r.yaml", "i.yaml --context r.yaml"] {
        repo.check(&format!("{args} --policies policy.yaml")).assert(i32::from(setting == "deny"), expected);
    }
}
