//! Lookups that other manifests answer.

use crate::repo::{Repo, deployed};

const ROLLOUT: &str = "apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  strategy:
    canary:
      stableService: stable
      canaryService: canary
      trafficRouting: {nginx: {stableIngress: public}}
";

const SERVICE: &str = "apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: web}\nspec: {}\n";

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
    repo.check("app --context live.yaml").assert(0, &[]);
}

#[test]
fn an_answer_with_a_variable_in_it_rejects_nothing() {
    let checked = Repo::with(&[("r.yaml", ROLLOUT), ("i.yaml", &ingress("${SERVICE}"))]).check("");
    checked.assert(0, &[]);
    checked.assert_one("notChecked", "filled in later");
}

#[test]
fn knative_is_configured_by_its_operator_resource() {
    let serving = "apiVersion: operator.knative.dev/v1beta1\nkind: KnativeServing\nmetadata: {name: a, namespace: knative-serving}\n\
                   spec: {config: {domain: {example.com: ''}}}";
    let checked = Repo::with(&[("s.yaml", SERVICE), ("k.yaml", serving)]).check("");
    assert!(checked.json["findings"].to_string().contains("web.default.example.com"), "{:#}", checked.json);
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
