//! A value that is filled in later, or a waiver, silences only the rules that need it.

use rstest::rstest;

use crate::repo::{ROLLOUT, Repo, WEBHOOK_ON_NODES, deployed, knative_service, version};

const CIPHERTEXT: &str = "'ENC[AES256_GCM,data:aGk=,iv:aGk=,tag:aGk=,type:str]'";

fn ingress(host: &str, service: &str) -> String {
    format!(
        "---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: public}}\nspec:\n  rules:\n  - host: {host}\n    \
         http: {{paths: [{{path: /, pathType: Prefix, backend: {{service: {{name: '{service}', port: {{number: 80}}}}}}}}]}}\n"
    )
}

fn routed(host: &str, service: &str) -> String {
    format!("{ROLLOUT}{}", ingress(host, service))
}

fn distribution(metadata: &str, resource: &str) -> String {
    format!(
        "apiVersion: apps.kruise.io/v1alpha1\nkind: ResourceDistribution\nmetadata: {metadata}\n\
         spec: {{resource: {resource}, targets: {{allNamespaces: true}}}}\n"
    )
}

fn alb_action(weight: &str) -> String {
    let action = format!(
        r#"{{"type":"forward","forwardConfig":{{"targetGroups":[{{"targetGroupARN":"arn:${{ACCOUNT}}","weight":{weight}}}]}}}}"#
    );
    let metadata =
        format!("{{name: public, annotations: {{alb.ingress.kubernetes.io/actions.web: '{action}'}}}}");
    ingress("shop.example.com", "web")
        .replace("{name: public}", &metadata)
        .replace("number: 80", "name: use-annotation")
}

fn rules_found(text: &str) -> Vec<String> {
    let checked = Repo::with(&[("a.yaml", text)]).check("");
    assert_ne!(checked.code, 2, "{:#}", checked.json);
    let findings = checked.json["findings"].as_array().unwrap();
    findings.iter().map(|found| found["rule"].as_str().unwrap().to_owned()).collect()
}

#[rstest]
#[case::host(routed("shop.${DOMAIN}", "other"), "argo/ingress-service")]
#[case::whole_host(routed("${HOST}", "other"), "argo/ingress-service")]
#[case::backend_that_cannot_fit(routed("shop", "${APP}-canary"), "argo/ingress-service")]
#[case::namespace(routed("shop", "other").replace("\nmetadata: {", "\nmetadata: {namespace: '${NS}', "), "argo/ingress-service")]
#[case::name_of_the_ingress(routed("shop", "other").replace("public", "'${APP}'"), "argo/ingress-service")]
#[case::both_services(
    routed("shop", "${APP}-canary").replace(": stable\n", ": ${APP}-stable\n").replace(": canary\n", ": ${APP}-canary\n"),
    "argo/ingress-service"
)]
#[case::another_step(ROLLOUT.replace("20}", "120}, {setWeight: '${WEIGHT}'}"), "argo/step-weight")]
#[case::number_in_the_router(
    ROLLOUT.replace("nginx: {stableIngress: public}", "alb: {ingress: public, servicePort: '${PORT}'}").replace("20}", "120}"),
    "argo/step-weight"
)]
#[case::revision_name(
    knative_service("web", "", "{revisionName: '${REVISION}', percent: 90}"),
    "knative/traffic-total"
)]
#[case::ciphertext(
    distribution("{name: a}", &format!("{{apiVersion: v1, kind: secret, metadata: {{name: a}}, data: {{key: {CIPHERTEXT}}}}}")),
    "kruise/resource-kind"
)]
#[case::quoted_name(WEBHOOK_ON_NODES.replace("guard.example.com", "guard.${DOMAIN}"), "gardener/fails-closed")]
#[case::forbidden_whatever_its_value(
    knative_service("web", "", "").replace("{name: web}", "{name: web, annotations: {autoscaling.knative.dev/min-scale: '${MIN}'}}"),
    "knative/autoscaling-annotation"
)]
#[case::within_an_annotation(alb_action("2000"), "alb/aws-limits")]
fn a_fault_beside_a_placeholder_is_found(#[case] text: String, #[case] rule: &str) {
    assert_eq!(rules_found(&text), [rule]);
}

#[rstest]
#[case::backend(routed("shop", "${SERVICE}"))]
#[case::backend_of_two_variables(routed("shop", "${A}-${B}").replace(": stable\n", ": shop-stable\n"))]
#[case::stable_service(routed("shop", "other").replace(": stable\n", ": ${SERVICE}\n"))]
#[case::all_paths(format!("{ROLLOUT}{}", ingress("shop", "x").split("{paths:").next().unwrap().to_owned() + "{paths: '${PATHS}'}"))]
#[case::name_of_the_ingress(format!("{ROLLOUT}{}", ingress("shop", "stable").replace("public", "'${NAME}'")))]
#[case::namespace_of_the_rollout(routed("shop", "stable").replace("\nmetadata: {name: web", "\nmetadata: {namespace: '${NS}', name: web"))]
#[case::greatest_weight(ROLLOUT.replace("{nginx:", "{maxTrafficWeight: '${MAX}', nginx:").replace("20}", "500}"))]
#[case::two_labels(
    ROLLOUT.replace("matchLabels: {app: web}", "matchLabels: {app: '${A}', tier: '${T}'}").replace("{app: web}", "{app: web, tier: front}")
)]
#[case::whole_selector(ROLLOUT.replace("matchLabels: {app: web}", "matchLabels: '${LABELS}'"))]
#[case::percents(knative_service("web", "", "{percent: '${A}'}, {percent: '${B}'}, {percent: 10}"))]
#[case::failure_policy(format!("{WEBHOOK_ON_NODES}  failurePolicy: ${{POLICY}}\n"))]
#[case::within_an_annotation(alb_action("${WEIGHT}"))]
fn a_rule_that_needs_the_value_gives_a_note(#[case] text: String) {
    let checked = Repo::with(&[("a.yaml", &text)]).check("");
    checked.assert(0, &[]);
    let notes = checked.json["notChecked"].to_string();
    assert!(notes.contains("unresolved") || notes.contains("filled in later"), "{notes}");
}

#[test]
fn a_finding_quotes_the_variable_as_it_is_written() {
    let checked = Repo::with(&[("a.yaml", &routed("shop", "other").replace("public", "'${APP}'"))]).check("");
    checked.assert_one("findings", "no path of Ingress `${APP}` names service `stable`");
}

#[rstest]
#[case::before("${VERSION}", "v1.35.0")]
#[case::after("v1.33.0", "${VERSION}")]
fn an_update_from_or_to_a_variable_is_not_refused(#[case] old: &str, #[case] new: &str) {
    Repo::with(&[("old/a.yaml", &version(old)), ("new/a.yaml", &version(new))])
        .check("new --base old")
        .assert(0, &[]);
}

#[test]
fn values_that_were_encrypted_anew_may_be_the_same() {
    let service = |nonce: &str| {
        let secret = |name: &str| {
            format!("{{name: {name}, value: {}}}", CIPHERTEXT.replace("iv:", &format!("iv:{name}{nonce}")))
        };
        knative_service("web", "web-v1", "")
            .replace("{image:", &format!("{{env: [{}, {}], image:", secret("A"), secret("B")))
    };
    let repo = Repo::with(&[("old/a.yaml", &service("1")), ("new/a.yaml", &service("2"))]);
    repo.check("new --base old").assert(0, &[]);
    repo.check("new --base old").assert_one("notChecked", "SOPS ciphertext");
}

#[rstest]
#[case::waived(
    "annotations: {autoscaling.knative.dev/min-scale: '1', tidegate/waive: 'knative/autoscaling-annotation: known'}"
)]
#[case::unresolved("annotations: {serving.knative.dev/rollout-duration: '${DURATION}'}")]
fn knatives_lookups_follow_an_error_that_is_set_aside(#[case] annotations: &str) {
    let service =
        knative_service("web", "", "").replace("{name: web}", &format!("{{name: web, {annotations}}}"));
    let taken = "---\n{apiVersion: v1, kind: Service, metadata: {name: web}}";
    assert_eq!(rules_found(&format!("{service}{taken}")), ["knative/name-taken"]);
}

#[test]
fn kruises_warnings_follow_an_error_that_is_waived() {
    let resource = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, resourceVersion: '7'}}";
    let waived =
        distribution("{name: a, annotations: {tidegate/waive: 'kruise/feature-gate: soon on'}}", resource);
    let policy = deployed("resource-distribution", "settings: {featureGateEnabled: false}");
    let checked =
        Repo::with(&[("a.yaml", &waived), ("policy.yaml", &policy)]).check("a.yaml --policies policy.yaml");
    assert_eq!((checked.code, checked.json["findings"][0]["rule"].as_str()), (0, Some("kruise/uncopyable")));
}

#[rstest]
#[case::another_key("max-scale-limit: '5', allow-zero-initial-scale: '${ZERO}'", 1)]
#[case::the_limit_itself("max-scale-limit: '${LIMIT}'", 0)]
fn a_variable_in_a_config_map_leaves_its_other_keys_in_force(#[case] data: &str, #[case] code: i32) {
    let service = knative_service("web", "", "")
        .replace("name: ''", "annotations: {autoscaling.knative.dev/max-scale: '9'}");
    let config = format!(
        "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: config-autoscaler, namespace: knative-serving}}, data: {{{data}}}}}"
    );
    let checked = Repo::with(&[("a.yaml", &service), ("config.yaml", &config)])
        .check("a.yaml --context config.yaml --only knative-revision");
    assert_eq!(checked.code, code, "{:#}", checked.json);
}
