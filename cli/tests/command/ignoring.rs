//! In a Git repository, what is tracked counts.

use rstest::rstest;

use crate::repo::{Repo, replicas};

const FOUND: &[&str] = &["app/gen/a.yaml 5 3 kubeadm/replicas"];

#[rstest]
#[case::file(".gitignore", "a.yaml")]
#[case::folder(".gitignore", "gen/")]
#[case::from_within("app/gen/.gitignore", "*")]
#[case::by_another_tools_file(".ignore", "a.yaml")]
fn a_tracked_file_is_checked_whatever_matches_it(#[case] file: &str, #[case] pattern: &str) {
    let repo = Repo::with(&[(file, pattern), ("app/gen/a.yaml", &replicas("2")), ("app/b.yaml", "a: 1")])
        .committed();
    for args in ["", "app", "app/gen", "./app/"] {
        let checked = repo.check(args);
        checked.assert(1, FOUND);
        assert_eq!(checked.json["summary"]["ignored"], 0);
    }
}

#[test]
fn a_file_above_the_repository_hides_nothing() {
    let outer = Repo::with(&[(".gitignore", "*.yaml"), ("app/gen/a.yaml", &replicas("2"))]);
    outer.git("init app");
    outer.check("app").assert(1, FOUND);
}

#[test]
fn a_repository_below_the_named_folder_is_asked_too() {
    let outer = Repo::with(&[("app/.gitignore", "gen"), ("app/gen/a.yaml", &replicas("2"))]);
    ["init app", "-C app add --force ."].into_iter().for_each(|args| outer.git(args));
    outer.check("").assert(1, FOUND);
}

#[test]
fn an_untracked_ignored_file_is_named_and_is_checked_once_its_folder_is() {
    let repo = Repo::with(&[(".gitignore", "app/gen/*.yaml"), ("b.yaml", &replicas("3"))]).committed();
    repo.write("app/gen/a.yaml", replicas("2"));
    let checked = repo.check("--strict");
    checked.assert(0, &[]);
    checked.assert_one("notices", "Git ignores app/gen/a.yaml;");
    assert!(repo.run("check").out.contains("Skipped 1 ignored file or folder"));
    repo.check("app/gen").assert(1, FOUND);
}

#[test]
fn without_git_nothing_in_a_repository_is_ignored() {
    let repo = Repo::with(&[(".gitignore", "gen"), ("app/gen/a.yaml", &replicas("2"))]).committed();
    assert_eq!(repo.command("check").env("PATH", "").output().unwrap().status.code(), Some(1));
}
