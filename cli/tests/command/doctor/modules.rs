//! Whether the modules can be pulled.

use rstest::rstest;
use serde_json::json;

use super::cluster::{Cluster, REGISTRY, TAG, assert_finds};
use super::{FAULT, NOT_CHECKED};

const ABSENT: &str =
    "Error response from registry: failed to fetch the content of \"a/b:c\": a/b:c: not found";
const NO_HOST: &str = "Error: Get \"https://a/v2/\": dial tcp: lookup a: no such host";
const NO_LOGIN: &str = r#"Error: failed to fetch the content of "a/b:c": basic credential not found
Please check whether the registry credential stored in the authentication file at "anonymous.json" is correct"#;
const NO_TLS: &str = "Error: Get \"https://a/v2/\": http: server gave HTTP response to HTTPS client";
const UNTRUSTED: &str =
    "Error: tls: failed to verify certificate: x509: certificate signed by unknown authority";

fn pulls(cluster: &Cluster) -> Vec<String> {
    cluster.read("calls").lines().filter(|call| call.starts_with("oras")).map(str::to_owned).collect()
}

#[rstest]
#[case::absent(ABSENT, "make push REGISTRY=registry.test/pack")]
#[case::no_host(NO_HOST, "cannot be reached: no such host")]
#[case::no_login(NO_LOGIN, "imagePullSecret")]
#[case::denied("Error response from registry: denied: requested access is denied", "imagePullSecret")]
#[case::unauthorized(
    "Error response from registry: unauthorized: authentication required: [map[]]",
    "imagePullSecret"
)]
#[case::forbidden(
    "Error response from registry: recognizable error message not found: response status code 403: Forbidden",
    "imagePullSecret"
)]
#[case::no_tls(NO_TLS, "insecureSources")]
#[case::untrusted(UNTRUSTED, "sourceAuthorities")]
fn all_modules_share_one_fault(#[case] error: &str, #[case] repair: &str) {
    let cluster = Cluster::fresh();
    cluster.fail_pulls(".", error);
    assert_finds(&cluster.doctor(&format!("--registry {REGISTRY}")), 1, &[(FAULT, repair)]);
}

#[test]
fn before_an_install_only_what_would_run_is_asked_for() {
    let mut cluster = Cluster::fresh();
    cluster.remove_group("knative.dev");
    cluster.fail_pulls("knative|webhook-remediation|rollout-ingress:v7", ABSENT);
    let ran = cluster.doctor(&format!("--registry registry://{REGISTRY}/ --tag v7"));
    assert_finds(&ran, 1, &[(FAULT, "for: rollout-ingress help:")]);
}

#[test]
fn before_an_upgrade_both_releases_are_asked_for() {
    let cluster = Cluster::with(&["webhook-remediation"]);
    cluster.fail_pulls("webhook-remediation", ABSENT);
    let ran = cluster.doctor(&format!("--registry {REGISTRY} --tag v7"));
    assert_finds(&ran, 1, &[(FAULT, &format!(":{TAG}`")), (FAULT, ":v7`")]);
}

#[rstest]
#[case::digest("registry://a.test/b/alb-annotations:v1@sha256:00", "a.test/b/alb-annotations@sha256:00")]
#[case::bare("a.test:5000/alb-annotations", "a.test:5000/alb-annotations:latest")]
fn an_installed_module_is_asked_for_by_its_own_address(#[case] module: &str, #[case] asked: &str) {
    let mut cluster = Cluster::with(&["alb-annotations"]);
    cluster.policies[0]["spec"]["module"] = json!(module);
    assert_finds(&cluster.doctor(""), 0, &[]);
    assert!(pulls(&cluster)[0].ends_with(&format!(" -- {asked}")));
}

#[rstest]
#[case::example("registry://registry.example.com/tidegate/alb-annotations:v1", 1, (FAULT, "only an example"))]
#[case::respelt("Registry.Example.Com.:443/alb-annotations:v1", 1, (FAULT, "only an example"))]
#[case::file("file:///alb-annotations.wasm", 0, (NOT_CHECKED, "not a registry"))]
#[case::https("https://a.test/alb-annotations.wasm", 0, (NOT_CHECKED, "not a registry"))]
fn some_addresses_are_never_contacted(
    #[case] module: &str,
    #[case] code: i32,
    #[case] expected: (&str, &str),
) {
    let mut cluster = Cluster::with(&["alb-annotations"]);
    cluster.policies[0]["spec"]["module"] = json!(module);
    assert_finds(&cluster.doctor(""), code, &[expected]);
    assert_eq!((pulls(&cluster).len(), cluster.values("").get("registry")), (0, None));
}

#[test]
fn plain_http_is_tried_only_for_an_insecure_source() {
    let mut cluster = Cluster::with(&["alb-annotations"]);
    cluster.fail_pulls("--plain-http=false", NO_TLS);
    assert_finds(&cluster.doctor(""), 1, &[(FAULT, "has no TLS")]);
    cluster.servers[1]["spec"]["insecureSources"] = json!(["registry.test"]);
    assert_finds(&cluster.doctor(""), 0, &[]);
}

#[test]
fn an_insecure_source_may_have_no_port_for_tls() {
    let mut cluster = Cluster::with(&["alb-annotations"]);
    cluster.servers[1]["spec"]["insecureSources"] = json!(["registry.test"]);
    cluster.fail_pulls("--plain-http=false", "Error: dial tcp: connect: connection refused");
    assert_finds(&cluster.doctor(""), 0, &[]);
}

#[test]
fn the_users_login_stands_in_only_for_a_server_that_has_one() {
    let mut cluster = Cluster::with(&["alb-annotations"]);
    cluster.fail_pulls("--registry-config", NO_LOGIN);
    assert_finds(&cluster.doctor(""), 1, &[(FAULT, "a server that has no login")]);
    cluster.servers[1]["spec"]["imagePullSecret"] = json!("login");
    assert_finds(&cluster.doctor(""), 0, &[]);
    cluster.fail_pulls(".", NO_LOGIN);
    assert_finds(&cluster.doctor(""), 0, &[(NOT_CHECKED, "oras login registry.test")]);
}

#[test]
fn a_registry_that_only_the_cluster_reaches_is_not_checked() {
    for (cluster, args) in
        [(Cluster::with(&["alb-annotations"]), ""), (Cluster::fresh(), "--registry zot.zot.svc:5000/pack")]
    {
        cluster.fail_pulls(".", NO_HOST);
        assert_finds(&cluster.doctor(args), 0, &[(NOT_CHECKED, "from here")]);
    }
}

#[test]
fn an_image_is_not_a_module() {
    let cluster = Cluster::with(&["alb-annotations"]);
    cluster
        .files
        .write("manifest.json", r#"{"layers": [{"mediaType": "application/vnd.oci.image.layer.v1.tar"}]}"#);
    assert_finds(&cluster.doctor(""), 1, &[(FAULT, "not a Wasm module")]);
}

#[test]
fn without_oras_no_module_has_passed() {
    let cluster = Cluster::with(&["alb-annotations"]);
    cluster.uninstall("oras");
    let ran = cluster.doctor("");
    assert_finds(&ran, 0, &[(NOT_CHECKED, "no oras on PATH")]);
    assert!(!ran.out.contains("can be pulled"));
}
