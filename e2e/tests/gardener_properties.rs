//! What must hold of `webhook-remediation` for any webhook.

#![cfg(test)]

use std::sync::{Arc, LazyLock};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tidegate_catalog::admission;
use tidegate_e2e::host::{Guest, Native};
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::response::Verdict;

static REMEDIATION: LazyLock<Native> = LazyLock::new(|| Native::named("webhook-remediation").unwrap());
static SAFETY: LazyLock<Native> = LazyLock::new(|| Native::named("webhook-safety").unwrap());

fn verdict(policy: &Native, object: &Value, old: Option<&Value>, settings: &Value) -> Verdict {
    let request = admission::request(Some(object), old, "dana");
    policy.validate(&request, settings, &policy.session(Arc::new(Manifests::default()))).unwrap()
}

fn rule() -> impl Strategy<Value = Value> {
    let groups = subsequence(vec!["", "*", "apps", "coordination.k8s.io", "example.com"], 1..3);
    let resources = subsequence(
        vec!["*", "*/*", "pods", "nodes", "leases", "services", "namespaces", "deployments/*"],
        1..3,
    );
    (groups, resources, select(&["CREATE", "*", "DELETE"]), select(&["*", "Namespaced", "Cluster"])).prop_map(
        |(groups, resources, operation, scope)| {
            json!({"apiGroups": groups, "apiVersions": ["*"], "resources": resources, "operations": [operation], "scope": scope})
        },
    )
}

fn selector() -> impl Strategy<Value = Value> {
    let expressions = vec![
        json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system"]}),
        json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": ["default", "calico-system"]}),
        json!({"key": "gardener.cloud/purpose", "operator": "DoesNotExist", "future": 1}),
        json!({"key": "origin", "operator": "Exists"}),
    ];
    prop_oneof![
        8 => Just(Value::Null),
        8 => subsequence(expressions, 0..3).prop_map(|expressions| json!({"matchExpressions": expressions, "future": 0.1})),
        3 => Just(json!({"matchLabels": {"tier": "system"}})),
        1 => Just(json!({"matchExpressions": [{"key": "a", "operator": "in"}]})),
    ]
}

fn webhook() -> impl Strategy<Value = Value> {
    let policy = select(vec![None, Some("Fail"), Some("Ignore")]);
    let timeout = select(vec![None, Some(3), Some(4), Some(15), Some(16)]);
    (vec(rule(), 0..3), selector(), selector(), policy, timeout, select(vec![None, Some(5)])).prop_map(
        |(rules, namespaces, objects, policy, timeout, evaluation)| {
            json!({
                "rules": rules, "namespaceSelector": namespaces, "objectSelector": objects, "failurePolicy": policy,
                "timeoutSeconds": timeout, "timeoutEvalSeconds": evaluation, "future": [null, {"x": u64::MAX}],
            })
        },
    )
}

/// An object, and on an UPDATE the stored one, which has only the first webhook.
fn objects() -> impl Strategy<Value = (Value, Option<Value>)> {
    (vec(webhook(), 1..4), select(&["v1", "v1beta1", "kubewarden"]), any::<bool>()).prop_map(|(mut webhooks, dialect, is_update)| {
        for (index, webhook) in webhooks.iter_mut().enumerate() {
            webhook["name"] = json!(format!("w{index}.example.com"));
        }
        let metadata = json!({"name": "guard", "annotations": {"future": "kept"}});
        let object = |webhooks: &[Value]| match dialect {
            "kubewarden" => json!({
                "apiVersion": "policies.kubewarden.io/v1", "kind": "ClusterAdmissionPolicy",
                "metadata": metadata, "spec": webhooks.last(),
            }),
            version => json!({
                "apiVersion": format!("admissionregistration.k8s.io/{version}"), "kind": "MutatingWebhookConfiguration",
                "metadata": metadata, "webhooks": webhooks,
            }),
        };
        (object(&webhooks), is_update.then(|| object(&webhooks[..1])))
    })
}

fn settings() -> impl Strategy<Value = Value> {
    let protected = vec![
        json!({}),
        json!({"calico-system": {"tier": "system"}}),
        json!({"default": {"origin": "x"}, "kube-system": {"tier": "system"}}),
    ];
    (select(&["gardener", "kubernetes"]), select(protected))
        .prop_map(|(profile, protected)| json!({"profile": profile, "protectedNamespaces": protected}))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_repair_is_settled_safe_and_minimal((object, old) in objects(), settings in settings()) {
        let first = verdict(&REMEDIATION, &object, old.as_ref(), &settings);
        if !first.accepted {
            prop_assert!(!verdict(&SAFETY, &object, old.as_ref(), &settings).accepted, "{}", first.said());
            return Ok(());
        }
        let repaired = first.mutated_object.as_ref().unwrap_or(&object);
        prop_assert_eq!(verdict(&REMEDIATION, repaired, old.as_ref(), &settings).word(), "accepted");
        prop_assert_eq!(verdict(&SAFETY, repaired, old.as_ref(), &settings).message, None);

        for edit in json_patch::diff(&object, repaired).0 {
            let path = edit.path().as_str();
            let listed = ["/timeoutSeconds", "/failurePolicy", "Selector", "/gardener.cloud~1warning"];
            let is_listed = listed.iter().any(|field| path.ends_with(field)) || path.contains("Selector/matchExpressions");
            let loses_data = object.pointer(path).is_some_and(|was| was.is_object() || was.is_array() || path.contains("Selector/"));
            prop_assert!(is_listed && !loses_data, "{edit}");
        }
    }
}
