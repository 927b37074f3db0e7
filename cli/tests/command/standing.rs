//! The report says what judged each object, or why nothing did.

use serde_json::{Value, json};

use crate::repo::{ROLLOUT, Repo, public_ingress, replicas};

fn repo() -> Repo {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: stable}}";
    Repo::with(&[
        ("a.yaml", &replicas("3")),
        ("b.yaml", service),
        ("c.yaml", &public_ingress("stable")),
        ("d.yaml", ROLLOUT),
    ])
}

#[test]
fn the_json_report_lists_every_object() {
    let report = repo().check("--only kubeadm-control-plane,alb-annotations").json;
    let standing = |entry: &Value| json!([entry["file"], entry["judgedBy"], entry["reason"]]);
    let objects: Vec<_> = report["objects"].as_array().unwrap().iter().map(standing).collect();
    assert_eq!(
        objects[..3],
        [
            json!(["a.yaml", ["kubeadm-control-plane"], null]),
            json!(["b.yaml", [], "no policy covers the kind"]),
            json!(["c.yaml", [], "no rule of `alb-annotations` applies"]),
        ]
    );
    assert!(objects[3][2].as_str().unwrap().ends_with("are off"), "{}", objects[3]);
    assert_eq!([&report["summary"]["checked"], &report["summary"]["unmatched"]], [1, 3]);
}

#[test]
fn the_text_report_lists_them_when_verbose() {
    let line = "b.yaml:1: Service default/stable: no policy covers the kind";
    assert_eq!(["check", "check --verbose"].map(|args| repo().run(args).out.contains(line)), [false, true]);
}
