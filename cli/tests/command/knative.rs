//! What Knative's operator and controllers would make of the files.

use rstest::rstest;

use crate::repo::{Checked, Repo, deployed, knative_service};

const MISSING: &[&str] = &["knative/missing-target"];
const WITH_TLS: &str =
    "domain: {example.com: ''}, network: {external-domain-tls: Enabled, http-protocol: Redirected}";
const BAD_TEMPLATE: &str = "{domain-template: '{{.Name}}..{{.Domain}}'}";

fn rules(checked: &Checked) -> Vec<&str> {
    checked.json["findings"].as_array().unwrap().iter().map(|found| found["rule"].as_str().unwrap()).collect()
}

fn pin(revision: &str) -> String {
    format!("{{revisionName: {revision}, percent: 100}}")
}

fn route(target: &str) -> String {
    format!(
        "{{apiVersion: serving.knative.dev/v1, kind: Route, metadata: {{name: frozen}}, spec: {{traffic: [{target}]}}}}"
    )
}

fn serving(config: &str) -> String {
    format!(
        "apiVersion: operator.knative.dev/v1beta1\nkind: KnativeServing\nmetadata: {{name: a, namespace: knative-serving}}\n\
         spec: {{config: {{{config}}}}}"
    )
}

fn plain_service() -> String {
    knative_service("web", "", "")
}

#[rstest]
#[case::its_template("web-v2", &[])]
#[case::perhaps_an_earlier_one("web-v1", &[])]
#[case::a_generated_one("web-00003", &[])]
#[case::misspelt("wbe-v2", MISSING)]
#[case::the_template_of_another("api-v2", &["knative/foreign-revision"])]
#[case::a_generated_one_of_another("api-00003", MISSING)]
fn a_service_pins(#[case] revision: &str, #[case] expected: &[&str]) {
    let services = knative_service("web", "web-v2", &pin(revision)) + &knative_service("api", "api-v2", "");
    assert_eq!(rules(&Repo::with(&[("a.yaml", &services)]).check("")), expected);
}

#[rstest]
#[case::the_previous_template("web-v2", &[])]
#[case::what_was_pinned_before("web-v1", &[])]
#[case::a_generated_one("web-00003", &[])]
#[case::what_no_version_names("web-v9", MISSING)]
fn with_a_base_a_service_pins(#[case] revision: &str, #[case] expected: &[&str]) {
    let repo = Repo::with(&[
        ("old/a.yaml", &knative_service("web", "web-v2", &pin("web-v1"))),
        ("new/a.yaml", &knative_service("web", "web-v3", &pin(revision))),
    ]);
    assert_eq!(rules(&repo.check("new --base old")), expected);
}

#[rstest]
#[case::a_template(&pin("web-v2"), &[])]
#[case::a_generated_revision(&pin("web-00003"), &[])]
#[case::a_misspelt_revision(&pin("wbe-00003"), MISSING)]
#[case::the_configuration("{configurationName: web, percent: 100}", &[])]
#[case::a_misspelt_configuration("{configurationName: wbe, percent: 100}", MISSING)]
fn a_route_beside_a_service_names(#[case] target: &str, #[case] expected: &[&str]) {
    let repo = Repo::with(&[("r.yaml", &route(target)), ("s.yaml", &knative_service("web", "web-v2", ""))]);
    assert_eq!(rules(&repo.check("")), expected);
    repo.check("r.yaml --strict").assert(0, &[]);
}

#[test]
fn a_configurations_template_is_a_revision_too() {
    let configuration = knative_service("web", "web-v2", "")
        .replace("Service", "Configuration")
        .replace("  traffic: []\n", "");
    let policy = deployed("knative-route", "settings: {onMissingReference: deny}");
    let codes = ["web-v2", "web-v1"].map(|revision| {
        let repo = Repo::with(&[
            ("a/r.yaml", &route(&pin(revision))),
            ("a/c.yaml", &configuration),
            ("p.yaml", &policy),
        ]);
        repo.check("a --policies p.yaml").code
    });
    assert_eq!(codes, [0, 1]);
}

#[rstest]
#[case::a_real_one_hides_the_template("web-v2", &["knative/failed-target"])]
#[case::and_they_are_all_there_is("web-00003", MISSING)]
fn revisions_in_the_context(#[case] revision: &str, #[case] expected: &[&str]) {
    let failed = "{apiVersion: serving.knative.dev/v1, kind: Revision, metadata: {name: web-v2, labels: {serving.knative.dev/service: web}},
                  status: {conditions: [{type: Ready, status: 'False'}]}}";
    let repo =
        Repo::with(&[("a.yaml", &knative_service("web", "web-v2", &pin(revision))), ("live.yaml", failed)]);
    assert_eq!(rules(&repo.check("a.yaml --context live.yaml --only knative-route")), expected);
}

#[rstest]
#[case::a_default_knative_has_no_public_host("", &[])]
#[case::a_domain_without_tls("domain: {example.com: ''}", &["knative/tls-off", "knative/plain-http"])]
#[case::a_certificate_is_issued_later(WITH_TLS, &[])]
#[case::the_short_name(&format!("domain: {{example.com: ''}}, network: {BAD_TEMPLATE}"), &["knative/invalid-host"])]
#[case::the_full_name_hides_a_later_short_one(
    &format!("domain: {{example.com: ''}}, config-network: {{default-external-scheme: https}}, network: {BAD_TEMPLATE}"), &[])]
#[case::and_an_earlier_one(
    &format!("domain: {{example.com: ''}}, network: {BAD_TEMPLATE}, config-network: {{default-external-scheme: https}}"), &[])]
fn the_operator_resource_configures_knative(#[case] config: &str, #[case] expected: &[&str]) {
    let repo = Repo::with(&[("app/s.yaml", &plain_service()), ("platform/k.yaml", &serving(config))]);
    for args in ["", "app --context platform"] {
        assert_eq!(rules(&repo.check(&format!("{args} --only knative-route-tls"))), expected, "{args}");
    }
}

#[test]
#[ignore = "needs kustomize or kubectl"]
fn the_operator_resource_reaches_other_roots() {
    let repo = Repo::with(&[
        ("app/kustomization.yaml", "resources: [s.yaml]"),
        ("app/s.yaml", &plain_service()),
        ("platform/kustomization.yaml", "resources: [k.yaml]"),
        ("platform/k.yaml", &serving("domain: {example.com: ''}")),
    ]);
    assert_eq!(rules(&repo.check("")), ["knative/tls-off", "knative/plain-http"]);
}

#[rstest]
#[case::not_issued_yet("*.default.example.com", &[])]
#[case::for_another_host("api.default.example.com", &["knative/unusable-wildcard"])]
fn a_wildcard_certificate_in_the_files(#[case] name: &str, #[case] expected: &[&str]) {
    let certificate = format!(
        "{{apiVersion: networking.internal.knative.dev/v1alpha1, kind: Certificate, spec: {{dnsNames: ['{name}']}},
         metadata: {{name: any, labels: {{networking.knative.dev/wildcardDomain: example.com}}}}}}"
    );
    let repo =
        Repo::with(&[("s.yaml", &plain_service()), ("k.yaml", &serving(WITH_TLS)), ("c.yaml", &certificate)]);
    assert_eq!(rules(&repo.check("")), expected);
}

#[rstest]
#[case::fits(59, &[])]
#[case::one_too_long(60, &["knative/short-name"])]
fn without_config_network_a_tag_is_measured_by_the_default_template(
    #[case] length: usize,
    #[case] expected: &[&str],
) {
    let target = format!("{{latestRevision: true, percent: 100, tag: {}}}", "t".repeat(length));
    let checked = Repo::with(&[("a.yaml", &knative_service("web", "", &target))]).check("");
    assert_eq!((checked.code, rules(&checked)), (0, expected.to_vec()));
}

#[test]
fn without_config_domain_the_old_visibility_label_still_warns() {
    let labelled = plain_service()
        .replace("{name: web}", "{name: web, labels: {serving.knative.dev/visibility: cluster-local}}");
    let checked = Repo::with(&[("a.yaml", &labelled)]).check("--only knative-route-tls");
    assert_eq!(rules(&checked), ["knative/ignored-visibility-label"]);
}

#[rstest]
#[case::knatives("name: config-gc, namespace: knative-serving", 1)]
#[case::another_beside_them("name: kourier-bootstrap, namespace: knative-serving", 0)]
#[case::tektons("name: config-defaults, namespace: tekton-pipelines", 0)]
#[case::no_namespace("name: config-gc", 0)]
fn only_knatives_config_maps_count_as_checked(#[case] metadata: &str, #[case] count: usize) {
    let config_map = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{{metadata}}}}}");
    let summary = &Repo::with(&[("a.yaml", &config_map)]).check("").json["summary"];
    assert_eq!([&summary["checked"], &summary["unmatched"]], [count, 1 - count]);
}

#[test]
fn ordinary_config_maps_are_not_paired_and_their_data_is_not_shown() {
    let config_map = |value| {
        format!(
            r#"{{"apiVersion":"v1","kind":"ConfigMap","metadata":{{"name":"a"}},"data":{{"a":"{value}"}}}}"#
        )
    };
    let faulty = r#"{"apiVersion":"serving.knative.dev/v1","kind":"Route","metadata":{"name":"A"}}"#;
    let repo = Repo::with(&[
        ("old/a.yaml", &config_map("one")),
        ("old/b.yaml", &config_map("two")),
        ("new/c.json", &(config_map("private") + faulty)),
    ]);
    let ran = repo.run("check new --base old");
    assert!(ran.code == 1 && ran.out.contains("knative/name") && !ran.out.contains("private"), "{}", ran.out);
}

#[rstest]
#[case::creator_from_the_cluster("", "serving.knative.dev/creator: a", 0)]
#[case::another_creator("serving.knative.dev/creator: a", "serving.knative.dev/creator: b", 1)]
#[case::creator_removed("serving.knative.dev/creator: a", "", 1)]
#[case::modifier_from_the_cluster("", "serving.knative.dev/lastModifier: a", 0)]
#[case::another_modifier("serving.knative.dev/lastModifier: a", "serving.knative.dev/lastModifier: b", 1)]
fn a_recorded_user_is_compared_only_if_the_base_has_one(
    #[case] old: &str,
    #[case] new: &str,
    #[case] code: i32,
) {
    let route = |annotation: &str| {
        format!(
            "{{apiVersion: serving.knative.dev/v1, kind: Route, metadata: {{name: web, annotations: {{{annotation}}}}}, \
             spec: {{traffic: [{{configurationName: web, percent: 100}}]}}}}"
        )
    };
    let repo = Repo::with(&[("old/a.yaml", &route(old)), ("new/a.yaml", &route(new))]);
    assert_eq!(repo.check("new --base old").code, code);
}
