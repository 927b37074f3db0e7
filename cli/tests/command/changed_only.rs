//! `--changed-only` fails on what a change brings, and on nothing else.

use rstest::rstest;
use serde_json::json;

use crate::repo::{ROLLOUT, Repo, control_plane, public_ingress, replicas};

const REVIEW: &str = "--base main --changed-only --strict";

#[test]
fn an_unchanged_object_that_the_change_breaks_is_reported() {
    let repo = Repo::with(&[("a.yaml", ROLLOUT), ("b.yaml", &public_ingress("stable"))]).committed();
    repo.propose(&[("b.yaml", &public_ingress("canary"))]);
    let checked = repo.check("--base main --changed-only");
    assert_eq!((checked.code, &checked.json["findings"][0]["file"]), (1, &json!("a.yaml")));
    repo.check("--base HEAD --changed-only").assert(0, &[]);
}

#[test]
fn an_object_that_the_change_removes_is_missed() {
    let repo = Repo::with(&[("a.yaml", ROLLOUT), ("b.yaml", &public_ingress("stable"))]).committed();
    repo.git("rm b.yaml");
    assert_eq!([repo.check("--strict").code, repo.check(REVIEW).code], [0, 1]);
}

#[test]
fn an_old_fault_is_reported_but_does_not_block_another_edit() {
    let repo = Repo::with(&[("a.yaml", &replicas("2"))]).committed();
    repo.propose(&[("a.yaml", &control_plane("2", "v1.33.1"))]);
    let checked = repo.check(REVIEW);
    checked.assert(0, &["a.yaml 5 3 kubeadm/replicas"]);
    let found = &checked.json["findings"][0];
    assert_eq!([&found["severity"], &found["inBase"]], [&json!("warning"), &json!(true)]);
    assert_eq!(repo.check("--base main").code, 1);
}

#[rstest]
#[case::moved_down("{pause: {}}, {setWeight: 120}", 0)]
#[case::another_wrong_value("{setWeight: 130}", 1)]
#[case::once_more("{setWeight: 120}, {setWeight: 120}", 1)]
fn a_fault_in_a_list_is_known_by_its_value(#[case] steps: &str, #[case] code: i32) {
    let with_steps = |steps| ROLLOUT.replace("{setWeight: 20}", steps);
    let repo = Repo::with(&[("a.yaml", &with_steps("{setWeight: 120}"))]).committed();
    repo.propose(&[("a.yaml", &with_steps(steps))]);
    assert_eq!(repo.check(REVIEW).code, code);
}

#[rstest]
#[case::syntax_error(replicas("["))]
#[case::misspelt_header(replicas("3").replace("apiVersion", "apiversion"))]
#[case::mistyped_kind(replicas("3").replace("KubeadmControlPlane", "kubeadmcontrolplane"))]
#[case::no_name(replicas("3").replace("{name: prod}\n", "{}\n"))]
fn a_file_that_was_faulty_before_blocks_no_other_change(#[case] text: String) {
    let repo = Repo::with(&[("old.yaml", &text), ("a.yaml", ROLLOUT)]).committed();
    repo.propose(&[("a.yaml", &ROLLOUT.replace("web:1", "web:2"))]);
    repo.check(REVIEW).assert(0, &[]);
    repo.propose(&[("new.yaml", &text.replace("prod", "dev"))]);
    assert_ne!(repo.check(REVIEW).code, 0);
}
