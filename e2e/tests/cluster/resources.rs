//! Secrets and ConfigMaps near the API server's boundaries.

use anyhow::{Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

const MIB: usize = 1 << 20;

/// This many seeded ones, and then those at the limits of size.
pub(crate) fn near_boundaries(count: usize) -> Result<Vec<Value>> {
    let (strategy, mut runner) = (resource(), TestRunner::deterministic());
    let generated = (0..count).map(|_| {
        strategy.new_tree(&mut runner).map(|tree| tree.current()).map_err(|reason| anyhow!("{reason}"))
    });
    generated.chain(at_the_size_limits().map(Ok)).collect()
}

/// Valid objects of one kind, in each spelling of what an update may be refused for.
pub(crate) fn revisions(kind: &str) -> Vec<Value> {
    let (bytes, text) = if kind == "Secret" { ("data", "stringData") } else { ("binaryData", "data") };
    let types: &[_] = if kind == "Secret" { &[None, Some("Opaque"), Some("other")] } else { &[None] };
    // No empty map: the API server stores it as absent, and then takes the same map for a change.
    let contents = [
        json!({}),
        json!({bytes: {"k": "YQ=="}}),
        json!({bytes: {"k": "YR=="}}),
        json!({bytes: {"k": ""}}),
        json!({text: {"k": "a"}}),
        json!({text: {"k": "b"}}),
        json!({text: {"k": null}}),
    ];
    let mut revisions = Vec::new();
    for content in contents {
        for immutable in [None, Some(false), Some(true)] {
            for secret_type in types {
                let mut revision = content.clone();
                json_patch::merge(
                    &mut revision,
                    &json!({"apiVersion": "v1", "kind": kind, "immutable": immutable, "type": secret_type}),
                );
                revisions.push(revision);
            }
        }
    }
    revisions
}

/// Mostly a sound value, and sometimes one at or past a boundary.
fn mostly(sound: Value, odd: Value) -> BoxedStrategy<Value> {
    let choices = |list| select(if let Value::Array(items) = list { items } else { vec![list] });
    prop_oneof![14 => choices(sound), 1 => choices(odd)].boxed()
}

/// An object with each of these fields that is not null.
fn object(fields: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    values
        .prop_map(move |values| {
            names.iter().copied().zip(values).filter(|(_, value)| !value.is_null()).collect()
        })
        .boxed()
}

fn map_of(keys: BoxedStrategy<Value>, values: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    btree_map(keys.prop_map(|key| key.as_str().unwrap_or_default().to_owned()), values, 0..3)
        .prop_map(|map| json!(map))
        .boxed()
}

fn metadata() -> BoxedStrategy<Value> {
    let long = |length| "a".repeat(length);
    let label_keys = || {
        mostly(
            json!(["app", "a.b/C_d", long(63)]),
            json!(["", "A.b/c", "a/b/c", "/a", "a-", "é", long(64), format!("{}/a", long(254))]),
        )
    };
    let owner = object(vec![
        ("apiVersion", mostly(json!(["v1", "apps/v1", "/v1"]), json!([null, "a/", "/", "a/b/c"]))),
        ("kind", mostly(json!("Pod"), json!([null, "Event"]))),
        ("name", mostly(json!("owner"), json!([null, 1]))),
        ("uid", mostly(json!(["1", "2", "3"]), json!(null))),
        ("controller", mostly(json!([null, false, true]), json!("true"))),
    ]);
    let finalizers = mostly(
        json!(["kubernetes", "orphan", "foregroundDeletion", "a.b/c"]),
        json!(["own", "a/b/c", "", "a/b-"]),
    );
    object(vec![
        (
            "name",
            mostly(
                json!(["a", "a.b-1", long(64), null]),
                json!(["", "A", "a..b", "-a", "a_b", ".", "a/b", long(253), long(254), 7]),
            ),
        ),
        (
            "generateName",
            mostly(
                json!([null, "a-", "a"]),
                json!(["-", "a.", "A-", "a.-", "a_-", "é-", long(253), long(254), format!("{}.b", long(57))]),
            ),
        ),
        ("generation", mostly(json!([null, 0]), json!([-1, "1", 1.5]))),
        ("resourceVersion", mostly(json!(null), json!(["0", "7", "x", 7]))),
        (
            "creationTimestamp",
            mostly(
                json!(null),
                json!([
                    "2024-02-29T00:00:00Z",
                    "2023-02-29T00:00:00Z",
                    "2024-01-01T00:00:00.5+01:00",
                    "2024-01-01",
                    ""
                ]),
            ),
        ),
        (
            "labels",
            map_of(
                label_keys(),
                mostly(json!(["", "A.b_c", long(63), null]), json!(["-a", "a b", long(64), 1])),
            ),
        ),
        ("annotations", map_of(label_keys(), mostly(json!(["any text", null]), json!([true, {}])))),
        ("finalizers", vec(finalizers, 0..3).prop_map(Value::from).boxed()),
        ("ownerReferences", vec(owner, 0..3).prop_map(Value::from).boxed()),
    ])
}

fn resource() -> BoxedStrategy<Value> {
    let keys = || {
        let typed = json!([
            ".dockerconfigjson",
            ".dockercfg",
            "tls.crt",
            "tls.key",
            "username",
            "ssh-privatekey",
            "a-B_1"
        ]);
        mostly(
            typed,
            json!(["", ".", "..", "..a", ".a", "a..", "a b", "a/b", "é", "k".repeat(253), "k".repeat(254)]),
        )
    };
    let registries = [
        "{}",
        "null",
        " {\"a\": 1e308} ",
        "",
        "[]",
        "{} x",
        "{\"a\": 1e999}",
        "\u{feff}{}",
        "{\"\\ud800\": 1}",
    ];
    let encoded = registries.map(|text| BASE64_STANDARD.encode(text));
    let bytes = || {
        mostly(
            json!(encoded),
            json!([
                null,
                "YR==",
                "YQ",
                "YQ=",
                "Y Q==",
                "YQ\n==",
                "YQ==YQ==",
                "-_-_",
                [0, 255, null],
                [256],
                [1.5],
                7,
                {}
            ]),
        )
    };
    let texts = || mostly(json!(registries), json!([null, 7, true, [], {}]));
    let types = ["dockerconfigjson", "dockercfg", "basic-auth", "ssh-auth", "tls", "service-account-token"]
        .map(|name| format!("kubernetes.io/{name}"));
    let of_kind = |kind: &str, data, other| {
        object(vec![
            ("apiVersion", Just(json!("v1")).boxed()),
            ("kind", Just(json!(kind)).boxed()),
            ("metadata", metadata()),
            ("immutable", mostly(json!([null, true]), json!("true"))),
            (
                "type",
                prop_oneof![
                    select(types.to_vec()).prop_map(Value::from),
                    mostly(json!([null, "Opaque", "other"]), json!(7))
                ]
                .boxed(),
            ),
            ("data", map_of(keys(), data)),
            other,
        ])
    };
    prop_oneof![
        of_kind("Secret", bytes(), ("stringData", map_of(keys(), texts()))),
        of_kind("ConfigMap", texts(), ("binaryData", map_of(keys(), bytes())))
    ]
    .boxed()
}

/// Each limit of size, and one byte more.
fn at_the_size_limits() -> impl Iterator<Item = Value> {
    [0, 1].into_iter().flat_map(|over| {
        let (text, name) = ("a".repeat(MIB - 1 + over), json!({"name": "a"}));
        let annotated = json!({"name": "a", "annotations": {"k": "a".repeat(MIB / 4 - 1 + over)}});
        [
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": name, "data": {"a": "YQ==", "b": "YQ=="}, "stringData": {"b": text}}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": name, "binaryData": {"a": "YQ=="}, "data": {"b": text}}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": annotated}),
        ]
    })
}
