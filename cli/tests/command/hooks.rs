//! The hooks of `.pre-commit-hooks.yaml`, with the arguments that pre-commit gives them.

use serde_json::Value;

use crate::repo::{Repo, replicas, version};

fn exit_code_of(id: &str, repo: &Repo) -> i32 {
    let hooks: Vec<Value> = tidegate_yaml::from_str(include_str!("../../../.pre-commit-hooks.yaml")).unwrap();
    let hook = hooks.iter().find(|hook| hook["id"] == id).unwrap();
    let args = hook["args"].as_array().into_iter().flatten().map(|arg| arg.as_str().unwrap());
    let entry = hook["entry"].as_str().unwrap().strip_prefix("tidegate ").unwrap();
    repo.run(&[entry].into_iter().chain(args).collect::<Vec<_>>().join(" ")).code
}

#[test]
fn only_the_hook_for_changes_sees_a_skipped_version() {
    let repo = Repo::with(&[("a.yaml", &version("v1.33.0"))]).committed();
    repo.write("a.yaml", version("v1.35.0"));
    assert_eq!(["tidegate", "tidegate-changes"].map(|id| exit_code_of(id, &repo)), [0, 1]);
}

#[test]
fn only_the_hook_for_everything_sees_an_old_fault() {
    let repo = Repo::with(&[("a.yaml", &replicas("2"))]).committed();
    assert_eq!(["tidegate", "tidegate-changes"].map(|id| exit_code_of(id, &repo)), [1, 0]);
}
