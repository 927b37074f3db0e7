//! Lookups that other manifests answer.

use rstest::rstest;

use crate::repo::{ROLLOUT, Repo, WEBHOOK_ON_NODES, deployed};

fn ingress(service: &str) -> String {
    format!(
        "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: public}}\n\
         spec: {{rules: [{{http: {{paths: [{{backend: {{service: {{name: '{service}', port: {{number: 80}}}}}}}}]}}}}]}}\n"
    )
}

#[test]
fn the_same_file_wins_and_then_the_same_folder() {
    let (right, wrong) = (ingress("stable"), ingress("other"));
    let together = format!("{ROLLOUT}---\n{right}");
    assert_eq!(Repo::with(&[("a/r.yaml", &together), ("a/i.yaml", &wrong)]).check("--strict").code, 0);
    assert_eq!(
        Repo::with(&[("a/r.yaml", ROLLOUT), ("a/i.yaml", &right), ("b/i.yaml", &wrong)])
            .check("--strict")
            .code,
        0
    );
    assert_eq!(
        Repo::with(&[("a/r.yaml", ROLLOUT), ("a/i.yaml", &wrong), ("b/i.yaml", &right)]).check("").code,
        1
    );
}

#[test]
fn otherwise_two_definitions_are_ambiguous() {
    let checked =
        Repo::with(&[("r.yaml", ROLLOUT), ("a/i.yaml", &ingress("stable")), ("b/i.yaml", &ingress("other"))])
            .check("");
    checked.assert(0, &[]);
    checked.assert_one("notChecked", "ambiguous, with different definitions at a/i.yaml:1 and b/i.yaml:1");
}

#[test]
fn context_answers_what_the_manifests_do_not() {
    let repo = Repo::with(&[("app/r.yaml", ROLLOUT), ("live.yaml", &ingress("other"))]);
    assert_eq!([repo.check("app").code, repo.check("app --context live.yaml").code], [0, 1]);
    repo.write("app/i.yaml", ingress("stable"));
    repo.check("app --context live.yaml --only rollout-ingress").assert(0, &[]);
}

#[test]
fn an_answer_with_a_variable_in_it_rejects_nothing() {
    let checked = Repo::with(&[("r.yaml", ROLLOUT), ("i.yaml", &ingress("${SERVICE}"))]).check("");
    checked.assert(0, &[]);
    checked.assert_one("notChecked", "unresolved");
}

#[test]
fn can_i_is_reported_once_as_not_checked() {
    let distribution = |name| {
        format!(
            "---\napiVersion: apps.kruise.io/v1alpha1\nkind: ResourceDistribution\nmetadata: {{name: {name}}}\n\
             spec: {{resource: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}, targets: {{allNamespaces: true}}}}\n"
        )
    };
    let policy = deployed("resource-distribution", "settings: {requireAuthorPermission: true}");
    let repo = Repo::with(&[("a.yaml", &(distribution("a") + &distribution("b"))), ("policy.yaml", &policy)]);
    let checked = repo.check("a.yaml --policies policy.yaml --strict");
    checked.assert(0, &[]);
    checked.assert_one("notChecked", "permissions");
}

fn legacy_ingress(service: &str) -> String {
    format!(
        "apiVersion: networking.k8s.io/v1beta1\nkind: Ingress\nmetadata: {{name: public}}\n\
         spec: {{rules: [{{http: {{paths: [{{backend: {{serviceName: {service}, servicePort: 80}}}}]}}}}]}}\n"
    )
}

#[test]
fn an_object_of_another_version_is_found_and_read_as_it_is_written() {
    let check = |ingress: &str| Repo::with(&[("r.yaml", ROLLOUT), ("i.yaml", ingress)]).check("--strict");
    check(&legacy_ingress("stable")).assert(0, &[]);
    check(&legacy_ingress("other")).assert(1, &["r.yaml 9 32 argo/ingress-service"]);
    let typed_list = legacy_ingress("stable")
        .replace("Ingress\n", "IngressList\nitems:\n- ")
        .replace("\nspec", "\n  spec");
    check(&typed_list).assert(0, &[]);
}

#[test]
fn an_object_of_another_group_is_not_found() {
    let other_group = ingress("stable").replace("networking.k8s.io", "networking.internal.knative.dev");
    Repo::with(&[("r.yaml", ROLLOUT), ("i.yaml", &other_group)])
        .check("")
        .assert_one("notChecked", "some Ingress objects");
}

#[rstest]
#[case::exact_in_the_same_folder("a/old.yaml", "a/new.yaml", 0)]
#[case::exact_when_both_are_elsewhere("b/old.yaml", "c/new.yaml", 0)]
#[case::but_not_from_another_environment("a/old.yaml", "b/new.yaml", 1)]
fn of_two_versions_the_exact_one_wins(
    #[case] wrong_legacy: &str,
    #[case] right_exact: &str,
    #[case] code: i32,
) {
    let files =
        [("a/r.yaml", ROLLOUT), (wrong_legacy, &legacy_ingress("other")), (right_exact, &ingress("stable"))];
    let checked = Repo::with(&files).check("--strict");
    assert!(
        checked.code == code && !checked.json["notChecked"].to_string().contains("Ingress `"),
        "{:#}",
        checked.json
    );
}

/// A v1beta1 webhook fails open unless it says otherwise, and may take 30 seconds.
#[rstest]
#[case::current_fails_closed("v1", "timeoutSeconds: 5", 1)]
#[case::legacy_fails_open("v1beta1", "timeoutSeconds: 5", 0)]
#[case::legacy_says_otherwise("v1beta1", "timeoutSeconds: 5\n  failurePolicy: Fail", 1)]
#[case::current_is_quick("v1", "failurePolicy: Ignore", 0)]
#[case::legacy_is_slow("v1beta1", "failurePolicy: Ignore", 1)]
fn a_listed_webhook_has_the_defaults_of_its_version(
    #[case] version: &str,
    #[case] fields: &str,
    #[case] code: i32,
) {
    let shoot = |enabled| {
        format!(
            "{{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {{name: a}}, spec: {{hibernation: {{enabled: {enabled}}}}}}}"
        )
    };
    let repo = Repo::with(&[
        ("new/a.yaml", &shoot(true)),
        ("old/a.yaml", &shoot(false)),
        (
            "live.yaml",
            &format!("{}  {fields}\n", WEBHOOK_ON_NODES.replace("/v1\n", &format!("/{version}\n"))),
        ),
        ("policy.yaml", &deployed("shoot-hibernation", "settings: {constraintSource: cluster}")),
    ]);
    let checked = repo.check("new --base old --context live.yaml --policies policy.yaml");
    assert_eq!(checked.code, code, "{:#}", checked.json);
}

#[rstest]
#[case::each_its_own("a", 0, 0)]
#[case::one_action("b", 0, 2)]
#[case::one_has_many_routes("b", 40, 2)]
fn rivals_on_one_ingress_are_those_that_share_an_action(
    #[case] root: &str,
    #[case] routes: usize,
    #[case] rivals: usize,
) {
    let rollout = |name: &str, root: &str, routes: usize| {
        let routes: Vec<_> = (0..routes).map(|n| format!("{{name: r{n}}}")).collect();
        let router = format!(
            "managedRoutes: [{}], alb: {{ingress: public, servicePort: 80, rootService: {root}}}",
            routes.join(", ")
        );
        ROLLOUT
            .replace("\nmetadata: {name: web}", &format!("\nmetadata: {{name: {name}}}"))
            .replace("nginx: {stableIngress: public}", &router)
    };
    let repo = Repo::with(&[("a.yaml", &rollout("one", root, routes)), ("b.yaml", &rollout("two", "b", 0))]);
    assert_eq!(repo.check("").json["findings"].to_string().matches("argo/rival-action").count(), rivals);
}
