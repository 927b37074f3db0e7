//! How the command treats other programs, and what it prints.

use rstest::rstest;
use serde_json::json;
use tidegate_catalog::Entry;

use super::cluster::{Cluster, REGISTRY, assert_finds};
use super::{FAULT, NOT_CHECKED};

#[test]
fn the_whole_pack_is_sound_and_is_only_read() {
    let names: Vec<_> = Entry::all().unwrap().iter().map(|policy| policy.name).collect();
    let cluster = Cluster::with(&names);
    let ran = cluster.doctor("--strict --kube-context staging");
    assert_finds(&ran, 0, &[]);
    assert!(ran.out.ends_with("\n0 faults, 0 not checked\n"), "{}", ran.out);

    let calls = cluster.read("calls");
    let (kubectl, oras): (Vec<_>, Vec<_>) =
        calls.lines().partition(|call| call.starts_with("KUBECONFIG=ours kubectl"));
    assert_eq!(oras.len(), names.len());
    assert!(
        kubectl.iter().all(|call| call.ends_with(" --context=staging") && !call.contains("secret")),
        "{calls}"
    );
    assert_eq!(kubectl.iter().filter(|call| !call.contains("kubectl get --raw /")).count(), 1, "{calls}");
    assert!(cluster.read("reviews").lines().all(|line| line.contains(r#""kind":"SubjectAccessReview""#)));
}

#[rstest]
#[case::no_kubectl(|cluster: &Cluster| cluster.uninstall("kubectl"), "there is no kubectl on PATH")]
#[case::no_cluster(|cluster: &Cluster| cluster.files.write("get.error", "noise\nwas refused\x1b[2J\n"), r"failed: was refused\u{1b}[2J")]
fn a_cluster_that_cannot_be_read_gives_no_verdict(#[case] spoil: fn(&Cluster), #[case] error: &str) {
    let cluster = Cluster::fresh();
    spoil(&cluster);
    let ran = cluster.doctor("");
    assert!((ran.code, &*ran.out) == (2, "") && ran.err.contains(error), "{}", ran.err);
}

#[test]
fn a_call_that_hangs_is_ended() {
    let cluster = Cluster::fresh();
    cluster.files.write("hang", "");
    let ran = cluster.doctor("--timeout 1");
    assert!(ran.code == 2 && ran.err.contains("kubectl got no answer in 1 s"), "{}", ran.err);
}

#[test]
fn what_was_not_checked_fails_only_a_strict_run() {
    let cluster = Cluster::fresh();
    assert_finds(&cluster.doctor(""), 0, &[(NOT_CHECKED, "--registry")]);
    assert_finds(&cluster.doctor("--strict"), 2, &[(NOT_CHECKED, "--registry")]);
    assert_finds(&cluster.doctor(&format!("--strict --registry {REGISTRY}")), 0, &[]);
}

#[test]
fn text_from_the_cluster_stays_text() {
    let hostile = "a\x1b[2J\r\nmode: protect\u{9b}";
    let mut cluster = Cluster::with(&["alb-annotations"]);
    cluster.policies[0]["status"]["policyStatus"] = json!(hostile);
    cluster.servers[0]["spec"]["imagePullSecret"] = json!(hostile);
    let (report, values) = (cluster.doctor(""), cluster.doctor("--values"));
    assert_finds(&report, 1, &[(FAULT, "imagePullSecret"), (FAULT, r"a\u{1b}[2J\r\nmode: protect")]);
    for text in [report.out, values.out, values.err] {
        assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
    }
    assert_eq!(cluster.values("")["policyServer"]["extraSpec"]["imagePullSecret"], hostile);
}

#[rstest]
#[case::scheme("--registry https://registry.test/pack")]
#[case::tag_in_the_registry("--registry registry.test/pack:v1")]
#[case::tag_alone("--tag v1")]
#[case::bad_tag("--registry registry.test/pack --tag a/b")]
#[case::no_time("--timeout 0")]
fn a_bad_argument_starts_nothing(#[case] args: &str) {
    let cluster = Cluster::fresh();
    assert_eq!((cluster.doctor(args).code, &*cluster.read("calls")), (2, ""));
}
