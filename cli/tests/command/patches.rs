//! `mutate --patch`.

use std::process::Command;

use rstest::rstest;
use serde_json::{Value, json};

use crate::repo::{Repo, WEBHOOK_ON_NODES, version};

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {pin: hunter2}\n";
const MUTATORS: &str = "--only webhook-remediation,kubeadm-control-plane-defaults";

fn control_plane(metadata: &str, kubernetes: &str) -> String {
    version(kubernetes).replace("{name: prod}", metadata)
}

/// Four objects that change. A patch that was aimed loosely at `a.b` would hit the other control planes too.
fn several() -> String {
    [
        control_plane("{name: a.b}", "1.33.0"),
        control_plane("{name: a-b}", "1.32.0"),
        control_plane("{name: a.b, namespace: shop}", "1.31.0"),
        SECRET.to_owned(),
        WEBHOOK_ON_NODES.to_owned(),
    ]
    .join("---\n")
}

fn objects(text: &str) -> Vec<Value> {
    tidegate_yaml::from_stream(text).unwrap()
}

fn apply(patch: Value, object: &mut Value) {
    json_patch::patch(object, &serde_json::from_value::<json_patch::Patch>(patch).unwrap()).unwrap();
}

#[rstest]
#[case::defaults(version("1.33.0"))]
#[case::a_variable_stays(version("${VERSION}"))]
#[case::a_key_with_a_slash(WEBHOOK_ON_NODES.replace("{name: guard}", "{name: guard, annotations: {a: b}}"))]
fn the_patch_makes_the_mutated_object(#[case] text: String) {
    let repo = Repo::with(&[("a.yaml", &text)]);
    let patch = repo.run(&format!("mutate {MUTATORS} --patch json")).out;
    let mut patched = objects(&text);
    apply(serde_json::from_str(&patch).unwrap(), &mut patched[0]);
    assert_ne!(patched, objects(&text));
    assert_eq!(patched, objects(&repo.run(&format!("mutate {MUTATORS}")).out));
}

#[test]
fn no_change_is_an_empty_patch() {
    let ran = Repo::with(&[("a.yaml", SECRET)]).run("mutate --patch json");
    assert_eq!((ran.code, &*ran.out), (0, "[]\n"));
}

#[test]
fn each_line_patches_the_object_that_it_names() {
    let repo = Repo::with(&[("a.yaml", &several())]);
    let mut patched = objects(&several());
    for line in repo.run(&format!("mutate {MUTATORS} --patch lines -n home")).out.lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        let is_named = |object: &&mut Value| {
            let (metadata, named) = (&object["metadata"], &line["object"]);
            metadata["name"] == named["name"]
                && (named["namespace"] == ""
                    || *metadata.get("namespace").unwrap_or(&json!("home")) == named["namespace"])
        };
        apply(line["patch"].clone(), patched.iter_mut().find(is_named).unwrap());
    }
    assert_eq!(patched, objects(&repo.run(&format!("mutate {MUTATORS} -n home")).out));
}

#[test]
#[ignore = "needs kustomize or kubectl"]
fn a_kustomization_with_the_patches_builds_the_mutated_objects() {
    let repo = Repo::with(&[("a.yaml", &several())]);
    let mutated = objects(&repo.run(&format!("mutate {MUTATORS}")).out);
    let patches = repo.run(&format!("mutate {MUTATORS} --patch kustomize -n home")).out;
    repo.write("kustomization.yaml", format!("resources: [a.yaml]\nsortOptions: {{order: fifo}}\n{patches}"));
    let run = |[program, verb]: [&str; 2]| Command::new(program).arg(verb).arg(repo.0.path()).output();
    let built = run(["kustomize", "build"]).or_else(|_| run(["kubectl", "kustomize"])).unwrap();
    assert_eq!(objects(&String::from_utf8_lossy(&built.stdout)), mutated, "{built:?}");
}

#[rstest]
#[case::several_in_one_patch("json", several(), "3 objects change")]
#[case::one_target_twice("kustomize", [version("1.33.0"), version("1.32.0")].join("---\n"), "a.yaml:1 and at a.yaml:12")]
#[case::no_name("kustomize", control_plane("{generateName: a-}", "1.33.0"), "has no name")]
fn a_patch_that_would_hit_the_wrong_object_is_refused(
    #[case] form: &str,
    #[case] text: String,
    #[case] expected: &str,
) {
    let ran = Repo::with(&[("a.yaml", &text)]).run(&format!("mutate --patch {form}"));
    assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(expected), "{}", ran.err);
}

#[rstest]
fn a_patch_holds_nothing_that_did_not_change(#[values("json", "lines", "kustomize")] form: &str) {
    let with_a_file =
        version("1.33.0").replace("preKubeadmCommands: [date]", "files: [{path: /a, content: hunter2}]");
    let out = Repo::with(&[("a.yaml", &format!("{SECRET}---\n{with_a_file}"))])
        .run(&format!("mutate --patch {form}"))
        .out;
    assert!(out.contains("v1.33.0") && !out.contains("hunter2"), "{out}");
}
