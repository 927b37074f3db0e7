//! Roots that cannot be rendered. The tests that run the real tools are part of `make e2e`.

use rstest::rstest;

use crate::repo::{CHART, Repo, replicas};

const KUSTOMIZATION: &str = "app/kustomization.yaml";

fn sound() -> Repo {
    Repo::with(&[
        (KUSTOMIZATION, "resources: [a.yaml]"),
        ("app/a.yaml", &replicas("3")),
        ("chart/Chart.yaml", CHART),
        ("chart/values.yaml", "size: {replicas: 3}"),
        ("chart/templates/a.yaml", &replicas("{{ .Values.size.replicas }}")),
    ])
    .committed()
}

#[rstest]
#[case::tab(&[(KUSTOMIZATION, "resources:\n\t- a.yaml")])]
#[case::missing_resource(&[(KUSTOMIZATION, "resources: [a.yaml, b.yaml]")])]
#[case::missing_resource_beside_a_remote_one(&[(KUSTOMIZATION, "resources: ['https://example.invalid/a', b.yaml]")])]
#[case::broken_resource(&[("app/a.yaml", "kind: [")])]
#[case::includes_itself(&[(KUSTOMIZATION, "resources: [../app]")])]
#[case::include_each_other(&[(KUSTOMIZATION, "resources: [../b]"), ("b/kustomization.yaml", "resources: [../app]")])]
#[case::unfinished_template(&[("chart/templates/b.yaml", "{{ if .Values.x }}")])]
#[case::unknown_helper(&[("chart/templates/b.yaml", "{{ include \"gone\" . }}")])]
#[case::tab_in_values(&[("chart/values.yaml", "size:\n\treplicas: 3")])]
#[case::chart_without_a_version(&[("chart/Chart.yaml", "{apiVersion: v2, name: cluster}")])]
#[ignore = "needs helm, and kustomize or kubectl"]
fn a_broken_root_fails_the_change_that_breaks_it_and_no_later_one(#[case] change: &[(&str, &str)]) {
    let repo = sound();
    repo.propose(change);
    for args in ["", "--base main --changed-only"] {
        let checked = repo.check(args);
        checked.assert(2, &[]);
        checked.assert_one("notices", "not rendered");
    }
    let later = repo.check("--base HEAD --changed-only --strict");
    later.assert(0, &[]);
    later.assert_one("notices", "(the same in HEAD)");

    repo.git("revert --no-commit HEAD");
    repo.check("--base HEAD --strict").assert(0, &[]);
}

#[test]
#[ignore = "needs helm, and kustomize or kubectl"]
fn an_edit_of_a_root_that_was_broken_before_fails_because_nothing_judged_it() {
    let repo = sound();
    repo.propose(&[(KUSTOMIZATION, "resources: [a.yaml, b.yaml]")]);
    repo.write("app/a.yaml", replicas("2"));
    assert_eq!(repo.check("--base HEAD --changed-only").code, 2);
}

#[test]
#[ignore = "needs helm, and kustomize or kubectl"]
fn a_chart_that_lacks_values_fails_only_if_it_had_them() {
    let repo = sound();
    repo.propose(&[("chart/values.yaml", "{}")]);
    assert_eq!(["", "--base HEAD", "--base main"].map(|args| repo.check(args).code), [0, 0, 2]);
}

#[rstest]
#[case::remote_base(&[(KUSTOMIZATION, "resources: ['git@example.invalid:fleet.git']")], "needs the network")]
#[case::remote_base_with_a_prefix(&[(KUSTOMIZATION, "resources: ['git::example.invalid/fleet']")], "needs the network")]
#[case::file_outside(&[(KUSTOMIZATION, "resources: [../b.yaml]"), ("b.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: b}}")], "outside its folder")]
#[case::skeleton(&[("new/kustomization.yaml", "{% if app %}\nresources: []\n{% endif %}")], "a template for another tool")]
#[case::ignored_file(&[(".gitignore", "*.env"), ("new/kustomization.yaml", "secretGenerator: [{name: a, envs: [a.env]}]")], "which Git ignores")]
#[case::dependency(&[("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: b, version: 1.0.0, repository: 'https://example.invalid'}]}")], "not downloaded")]
#[ignore = "needs helm, and kustomize or kubectl"]
fn a_cause_outside_the_repository_is_a_notice(#[case] change: &[(&str, &str)], #[case] cause: &str) {
    let repo = sound();
    repo.propose(change);
    let checked = repo.check("--base main");
    checked.assert(0, &[]);
    checked.assert_one("notices", cause);
    assert_eq!(repo.check("--strict").code, 2);
}

#[rstest]
#[case::helm("chart", "no helm on PATH")]
#[case::kustomize("app", "no kustomize or kubectl on PATH")]
fn a_missing_renderer_fails_the_run(#[case] folder: &str, #[case] message: &str) {
    let other = if folder == "app" { "chart" } else { "app" };
    let output = sound().command(&format!("check --exclude {other}")).env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains(message));
}
