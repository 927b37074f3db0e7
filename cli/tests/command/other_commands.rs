//! `mutate`, `request`, `list`, `explain` and `completions`.

use serde_json::{Value, json};
use tidegate_catalog::Entry;

use crate::repo::{Repo, WEBHOOK_ON_NODES, replicas, version};

const OTHERS: &str = "# kept\nnot: kubernetes\n---\napiVersion: v1 # kept too\nkind: Service\n---\n";

#[test]
fn mutate_passes_other_documents_through_and_settles() {
    let text = format!("{OTHERS}{}", version("1.33.0"));
    let repo = Repo::with(&[("a.yaml", &text)]);
    let once = repo.run("mutate a.yaml");
    assert!(
        once.code == 0
            && once.out.starts_with(OTHERS)
            && once.out.contains("  replicas: 3\n  version: v1.33.0\n"),
        "{}",
        once.out
    );
    assert_eq!(repo.pipe(&once.out, "mutate -").out, once.out);
    assert_eq!(std::fs::read_to_string(repo.0.path().join("a.yaml")).unwrap(), text);
}

#[test]
fn mutate_keeps_a_list_and_its_variables() {
    let text = format!(
        "apiVersion: v1\nkind: List\nitems:\n- just: data\n- {}",
        version("${VERSION}").replace('\n', "\n  ")
    );
    let list: Value = tidegate_yaml::from_str(&Repo::with(&[]).pipe(&text, "mutate -").out).unwrap();
    let spec = &list["items"][1]["spec"];
    assert_eq!(
        json!([list["items"][0], spec["version"], spec["rollout"]["strategy"]["type"]]),
        json!([{"just": "data"}, "${VERSION}", "RollingUpdate"])
    );
}

#[test]
fn a_diff_shows_only_what_changes() {
    let out = Repo::with(&[("a.yaml", &format!("{OTHERS}{WEBHOOK_ON_NODES}"))])
        .run("mutate --diff --only webhook-remediation")
        .out;
    let added: Vec<_> = out.lines().filter_map(|line| line.strip_prefix("+ ")).map(str::trim).collect();
    assert_eq!(
        added,
        [
            "annotations:",
            "gardener.cloud/warning: \"tidegate changed: webhooks[0].failurePolicy\"",
            "failurePolicy: Ignore"
        ]
    );
    assert!(!out.contains("Service"), "{out}");
}

#[test]
fn request_makes_an_update_of_two_manifests() {
    let repo = Repo::with(&[
        ("new.yaml", &replicas("5")),
        ("old.yaml", &replicas("3")),
        ("other.yaml", WEBHOOK_ON_NODES),
    ]);
    let review: Value =
        serde_json::from_str(&repo.run("request new.yaml --old old.yaml -n shop").out).unwrap();
    let pointers = [
        "/operation",
        "/namespace",
        "/resource/resource",
        "/object/spec/replicas",
        "/oldObject/spec/replicas",
    ];
    assert_eq!(
        json!(pointers.map(|at| review["request"].pointer(at))),
        json!(["UPDATE", "shop", "kubeadmcontrolplanes", 5, 3])
    );
    assert_eq!(repo.run("request new.yaml --old other.yaml").code, 2);
}

#[test]
fn every_policy_is_listed_and_explained() {
    let repo = Repo::with(&[]);
    let list = repo.run("list").out;
    for policy in Entry::all().unwrap() {
        let rule = policy.rules().next().unwrap();
        assert!(list.contains(&format!("\n{} ", policy.name)));
        assert!(repo.run(&format!("explain {}", policy.name)).out.contains(rule.id));
        assert!(repo.run(&format!("explain {}", rule.id)).out.contains(policy.name));
    }
    assert!(repo.run("explain kubeadm/replica").err.contains("did you mean `kubeadm/replicas`?"));
}

#[test]
fn completions_know_the_flags() {
    assert!(Repo::with(&[]).run("completions bash").out.contains("--changed-only"));
}

#[test]
fn a_rule_is_explained_with_its_reason_and_its_example() {
    let policies = Entry::all().unwrap();
    let doc = policies.iter().flat_map(Entry::docs).find(|doc| doc.rule.id == "common/wrong-type").unwrap();
    let out = Repo::with(&[]).run("explain common/wrong-type").out;
    assert!(out.contains(doc.rule.summary) && out.contains(&doc.reason), "{out}");
    assert!(doc.example.lines().all(|line| out.contains(line)), "{out}");
    assert!(out.contains("\n  -") && out.contains("\n  +"), "{out}");
}
