//! What must hold of `resource-distribution` for any distribution.

#![cfg(test)]

use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rstest::rstest;
use serde_json::{Value, json};
use tidegate_catalog::admission;
use tidegate_e2e::host::{Guest, Native};
use tidegate_e2e::manifests::Manifests;

const SECRET: &str = "Qx7Zk9Wv3";

static POLICY: LazyLock<Native> = LazyLock::new(|| Native::named("resource-distribution").unwrap());

fn distribution(resource: &Value, namespaces: usize) -> Value {
    let list: Vec<_> = (0..namespaces).map(|n| json!({"name": format!("team-{n}")})).collect();
    json!({
        "apiVersion": "apps.kruise.io/v1alpha1", "kind": "ResourceDistribution", "metadata": {"name": "shared"},
        "spec": {"resource": resource, "targets": {"includedNamespaces": {"list": list}}},
    })
}

/// The secret in each form that a value may take, right or wrong.
fn value() -> impl Strategy<Value = Value> {
    let encoded = |text: &str| json!(BASE64_STANDARD.encode(text));
    select(vec![
        json!(SECRET),
        encoded(SECRET),
        encoded(&format!("{SECRET}{{\"auths\": ")),
        json!(format!("{{\"auths\": {SECRET}}}")),
        json!([SECRET]),
        json!({SECRET: SECRET}),
        json!(SECRET.as_bytes()),
    ])
}

fn resource() -> impl Strategy<Value = Value> {
    let keys = select(&[".dockerconfigjson", ".dockercfg", "tls.key", "password", "bad key"]);
    let map = || prop_oneof![4 => btree_map(keys.clone(), value(), 0..3).prop_map(|map| json!(map)), 1 => Just(json!(SECRET))];
    let kind = select(&["Secret", "Secret", "ConfigMap", "Pod", ""]);
    let secret_type =
        select(&["Opaque", "kubernetes.io/dockerconfigjson", "kubernetes.io/dockercfg", "kubernetes.io/tls"]);
    (kind, secret_type, map(), map(), map(), value(), any::<bool>()).prop_map(
        |(kind, secret_type, data, text, binary, note, immutable)| {
            json!({
                "apiVersion": "v1", "kind": kind, "type": secret_type, "immutable": immutable,
                "metadata": {"name": "shared", "annotations": {"note": note}},
                "data": data, "stringData": text, "binaryData": binary,
            })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_answer_holds_a_value(new in resource(), old in proptest::option::of(resource()), check_author: bool) {
        let request = admission::request(Some(&distribution(&new, 1)), old.map(|old| distribution(&old, 1)).as_ref(), "dana");
        let session = POLICY.session(Arc::new(Manifests::default()));
        let verdict = POLICY.validate(&request, &json!({"requireAuthorPermission": check_author}), &session).unwrap();
        let everything = format!("{verdict:?} {:?}", session.exchanges());
        for piece in ["Qx7Zk", &BASE64_STANDARD.encode("Qx7Zk9"), "81, 120", "81,120"] {
            prop_assert!(!everything.contains(piece), "{everything}");
        }
    }
}

#[rstest]
#[case::no_target(0, 0)]
#[case::cluster_wide_and_then_each(1, 4)]
#[case::the_most_that_are_asked_about(50, 102)]
#[case::too_many_to_ask_about(51, 2)]
#[case::thousands(5000, 2)]
fn host_calls_of_an_update_without_rights(#[case] namespaces: usize, #[case] calls: usize) {
    let with = |value| {
        distribution(
            &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"k": value}}),
            namespaces,
        )
    };
    let request = admission::request(Some(&with("new")), Some(&with("old")), "dana");
    let session = POLICY.session(Arc::new(Manifests::default()));
    let verdict = POLICY.validate(&request, &json!({"requireAuthorPermission": true}), &session).unwrap();
    assert_eq!((session.exchanges().len(), verdict.code), (calls, (calls > 0).then_some(403)));
}
