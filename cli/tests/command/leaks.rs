//! No output shows a secret, or lets a manifest speak to a terminal or a CI runner.

use rstest::rstest;
use serde_json::Value;

use crate::repo::{ROLLOUT, Ran, Repo, WEBHOOK_ON_NODES, replicas, version};

fn all_of(Ran { out, err, .. }: Ran) -> String {
    out + &err
}

fn distribution(contents: &str) -> String {
    format!(
        "apiVersion: apps.kruise.io/v1alpha1\nkind: ResourceDistribution\nmetadata: {{name: a}}\n\
         spec:\n  resource:\n    apiVersion: v1\n    kind: Secret\n    metadata: {{name: a}}\n    {contents}\n"
    )
}

#[rstest]
#[case::a_file("files: [{path: /a, content: hunter2}]")]
#[case::a_password("users: [{name: a, passwd: hunter2}]")]
#[case::a_command("preKubeadmCommands: [login hunter2]")]
#[case::a_field_of_any_name("unheardOf: {hunter2: hunter2}")]
fn a_diff_has_no_neighbour_as_context(#[case] field: &str) {
    let text = version("1.33.0").replace("preKubeadmCommands: [date]", field);
    let out = all_of(Repo::with(&[("a.yaml", &text)]).run("mutate --diff"));
    assert!(
        out.contains(" spec:\n-  version: \"1.33.0\"\n+  version: v1.33.0\n") && !out.contains("hunter2"),
        "{out}"
    );
}

#[test]
fn a_diff_names_the_item_that_changes() {
    let text = WEBHOOK_ON_NODES.replace("webhooks:\n", "webhooks:\n- {name: harmless.example.com}\n");
    let out = Repo::with(&[("a.yaml", &text)]).run("mutate --diff --only webhook-remediation").out;
    let lines: Vec<_> =
        out.lines().skip_while(|line| *line != " webhooks:").map(|line| line.replace(' ', "")).collect();
    assert_eq!(lines, ["webhooks:", "-(unchanged)", "-name:guard.example.com", "+failurePolicy:Ignore"]);
}

const HOSTILE: &str = r#""a\n::error::b\u202e\u200b\U000e0041\e[2J ##[error]c\n""#;

#[rstest]
fn no_output_obeys_a_manifest(
    #[values(
        "text --verbose",
        "json",
        "sarif",
        "junit",
        "github",
        "markdown",
        "--diff",
        "--patch json",
        "--patch lines",
        "--patch kustomize"
    )]
    output: &str,
) {
    let text = WEBHOOK_ON_NODES
        .replace("guard.example.com", HOSTILE)
        .replace("name: guard", &format!("name: {HOSTILE}"));
    let repo = Repo::with(&[("::warning::a.yaml", &text)]);
    let command = if output.starts_with("--") { "mutate --only webhook-remediation" } else { "check -o" };
    let ran = repo.run(&format!("{command} {output}"));
    assert!(ran.code < 2 && !ran.out.is_empty(), "{}", ran.err);
    let out = all_of(ran);
    for forbidden in ["::error::", "::warning::", "##[", "\u{202e}", "\u{200b}", "\u{e0041}", "\u{1b}"] {
        assert!(!out.contains(forbidden), "{forbidden:?} in {out}");
    }
}

#[test]
fn an_escaped_patch_keeps_its_meaning() {
    let repo =
        Repo::with(&[("a.yaml", &version("1.33.0").replace("{name: prod}", "{name: \"a\\u202e::b::\"}"))]);
    let patches: Value = tidegate_yaml::from_str(&repo.run("mutate --patch kustomize").out).unwrap();
    assert_eq!(patches["patches"][0]["target"]["name"], "a\u{202e}::b::");
}

#[rstest]
fn an_odd_line_break_shows_no_other_document(
    #[values("\r", "\u{85}", "\u{2028}")] odd: &str,
    #[values(0, 9, 10, 11)] count: usize,
) {
    let faulty =
        replicas("2").replace("spec:\n  replicas", &format!("spec: # {}\n  replicas", odd.repeat(count)));
    let secret =
        "---\napiVersion: v1\nkind: Secret\nstringData:\n  replicas: hunter2\n  replicas2: hunter2\n";
    let out = Repo::with(&[("a.yaml", &(faulty + secret))]).run("check").out;
    assert!(out.contains("kubeadm/replicas") && !out.contains("hunter2"), "{out}");
    assert_eq!(out.contains("replicas: 2"), count == 0, "{out}");
}

#[test]
fn an_odd_line_break_costs_only_its_own_document_the_snippet() {
    let out = Repo::with(&[("a.yaml", &format!("a: b\r\r\n---\n{}", replicas("2")))]).run("check").out;
    assert!(out.contains("replicas: 2"), "{out}");
}

#[rstest]
#[case::no_space("stringData: {password:hunter2}", "[password:<hidden>]")]
#[case::an_equals_sign("stringData: {pin=hunter2}", "[pin=<hidden>]")]
#[case::no_colon("data: {pin hunter2}", "[pin <hidden>]")]
#[case::a_comma_in_the_value("stringData: {pin: a,hunter2!}", "[<hidden>]")]
#[case::a_colon_in_the_value("stringData:\n      pin:hunter2: a", "[pin:<hidden>]")]
#[case::a_long_value(&format!("stringData: {{pin:{}}}", "hunter2".repeat(100)), "[pin:<hidden>")]
#[case::a_very_long_value(&format!("stringData: {{pin:{}}}", "hunter2".repeat(400)), "[pin:<hidden>")]
fn a_value_that_became_a_key_is_hidden(#[case] contents: &str, #[case] expected: &str) {
    let repo = Repo::with(&[("a.yaml", &distribution(contents))]);
    for format in ["text", "json", "sarif", "junit", "github", "markdown"] {
        let out = all_of(repo.run(&format!("check -o {format}")));
        let expected = if format == "junit" { quick_xml::escape::escape(expected) } else { expected.into() };
        assert!(out.contains(&*expected) && !out.contains("hunter2"), "{out}");
    }
}

#[test]
fn a_key_that_is_only_invalid_is_named() {
    let out = Repo::with(&[("a.yaml", &distribution("stringData: {a/b!: c}"))]).run("check").out;
    assert!(out.contains("[a/b!]"), "{out}");
}

fn rollout_with(container: &str) -> String {
    ROLLOUT.replace(
        " {containers: [{name: web, image: 'example.com/web:1'}]}",
        &format!(
            "\n      containers:\n      - name: web\n        image: example.com/web:1\n        {}",
            container.replace('\n', "\n        ")
        ),
    )
}

fn analysis_with(provider: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: AnalysisTemplate\nmetadata: {{name: a}}\n\
         spec:\n  metrics:\n  - name: a\n    provider:\n      {provider}\n"
    )
}

#[rstest]
#[case::env(rollout_with("env:\n- name: PIN\n  value: 4711"))]
#[case::args(rollout_with("args:\n- 4711"))]
#[case::command(rollout_with("command:\n- 4711"))]
#[case::http_headers(rollout_with(
    "livenessProbe:\n  httpGet:\n    port: 80\n    httpHeaders:\n    - name: X-Pin\n      value: 4711"
))]
#[case::provider(analysis_with("web: 4711"))]
#[case::beside_the_fault(rollout_with("ports: []\n- {name: Bad, image: a, env: [{name: PIN, value: '4711'}]}").replace("        - {name: Bad", "      - {name: Bad"))]
fn a_snippet_hides_a_sensitive_field(#[case] text: String) {
    let out = Repo::with(&[("a.yaml", &text)]).run("check").out;
    assert!(out.contains("<hidden>") && !out.contains("4711"), "{out}");
}

#[test]
fn a_snippet_shows_another_field_of_a_container() {
    let out = Repo::with(&[("a.yaml", &rollout_with("imagePullPolicy: Seldom"))]).run("check").out;
    assert!(out.contains("imagePullPolicy: Seldom"), "{out}");
}
