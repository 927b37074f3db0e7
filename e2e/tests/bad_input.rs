//! Every module gives a clear answer to input that it cannot use, and never repeats that input.

#![cfg(test)]

use std::sync::{Arc, LazyLock};

use rstest::rstest;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::{Guest, Module};
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::response::Verdict;

const SECRET: &str = "hunter2-hunter2";

static MODULES: LazyLock<Vec<Module>> =
    LazyLock::new(|| Entry::all().unwrap().iter().map(|policy| Module::built(policy).unwrap()).collect());

fn call(module: &Module, function: &str, payload: &[u8]) -> Vec<u8> {
    module.call(function, payload, &module.session(Arc::new(Manifests::default()))).unwrap()
}

/// The module's verdict on one of its examples that it acts on, after a merge patch on the request.
fn verdict_with(module: &Module, patch: &Value) -> Verdict {
    let acts = |example: &Example| {
        !example.name().starts_with("accepted") && example.request.get("subResource").is_none()
    };
    let mut example = Example::all_of(module.policy()).unwrap().into_iter().find(acts).unwrap();
    json_patch::merge(&mut example.request, patch);
    example.verdict(module).unwrap()
}

#[track_caller]
fn assert_refused(module: &Module, verdict: &Verdict, start: &str) {
    let (policy, said) = (module.policy().name, verdict.said());
    assert_eq!((verdict.accepted, verdict.code), (false, Some(400)), "{policy}: {said}");
    assert!(said.starts_with(start) && !said.contains(SECRET), "{policy}: {said}");
}

#[rstest]
#[case::empty(Vec::new(), "request: invalid: not readable as JSON (EOF")]
#[case::cut_short(format!(r#"{{"request": {{"object": "{SECRET}"#).into(), "request: invalid: not readable as JSON (EOF")]
#[case::bare_word(format!(r#"{{"request": {SECRET}}}"#).into(), "request: invalid: not readable as JSON (expected value")]
#[case::too_deep("[".repeat(100_000).into(), "request: invalid: not readable as JSON (recursion limit")]
#[case::not_utf8(b"\"\xff\"".into(), "request: invalid: not UTF-8")]
#[case::no_request(format!(r#""{SECRET}""#).into(), "request: invalid: there is no request object")]
fn malformed_payload(#[case] payload: Vec<u8>, #[case] expected: &str) {
    for module in &*MODULES {
        assert_refused(
            module,
            &serde_json::from_slice(&call(module, "validate", &payload)).unwrap(),
            expected,
        );
    }
}

#[rstest]
#[case::no_object(json!({"object": null}), "request.object: invalid")]
#[case::object_of_the_wrong_type(json!({"object": SECRET}), "request.object: invalid")]
#[case::no_old_object(json!({"operation": "UPDATE", "oldObject": null}), "request.oldObject: invalid")]
#[case::unknown_operation(json!({"operation": SECRET}), "request.operation: invalid")]
#[case::no_kind(json!({"kind": null}), "request.kind: invalid")]
fn incomplete_request(#[case] patch: Value, #[case] expected: &str) {
    let lacks_an_object = patch.get("object").or(patch.get("oldObject")).is_some();
    for module in &*MODULES {
        let verdict = verdict_with(module, &patch);
        match module.policy().name {
            // It never rejects, and leaves that to the validating policy.
            "kubeadm-control-plane-defaults" if lacks_an_object => assert_eq!(verdict.message, None),
            // An old object that cannot be read counts as none.
            "resource-distribution" if patch.get("oldObject").is_some() => {
                assert_ne!(verdict.code, Some(400))
            }
            _ => assert_refused(module, &verdict, expected),
        }
    }
}

#[test]
fn a_spec_of_the_wrong_type_is_not_repeated() {
    let mut silent = Vec::new();
    for module in &*MODULES {
        let verdict = verdict_with(module, &json!({"object": {"spec": SECRET, "webhooks": SECRET}}));
        let (policy, said) = (module.policy(), verdict.said());
        assert!(!said.contains(SECRET), "{}: {said}", policy.name);
        if !policy.metadata.mutating && !said.contains("found a string") {
            silent.push(policy.name);
        }
    }
    // A fault is reported once, and `rollout-spec` reports this one.
    assert_eq!(silent, ["rollout-mesh"]);
}

#[test]
fn another_kind_is_accepted() {
    for module in &*MODULES {
        let object = json!({"apiVersion": "example.com/v1", "kind": "Other"});
        let patch =
            json!({"kind": {"group": "example.com", "version": "v1", "kind": "Other"}, "object": object});
        assert_eq!(verdict_with(module, &patch).word(), "accepted", "{}", module.policy().name);
    }
}

#[test]
fn a_misspelt_setting_is_refused_with_the_right_name() {
    for module in &*MODULES {
        for setting in &module.policy().settings {
            let fault = module.settings_fault(&json!({format!("{}z", setting.name): SECRET})).unwrap();
            assert_eq!(fault, Some(format!("{0}z: unknown name; did you mean `{0}`?", setting.name)));
        }
    }
}

#[test]
fn null_settings_are_the_defaults_and_malformed_ones_are_refused() {
    for module in &*MODULES {
        assert_eq!(module.settings_fault(&Value::Null).unwrap(), None);
        let answer: Value = serde_json::from_slice(&call(module, "validate_settings", b"{")).unwrap();
        assert_eq!(answer["valid"], false);
        assert_eq!(call(module, "protocol_version", b""), br#""v1""#);
    }
}
