//! `resource-distribution` against its oracle: a dry run of the embedded object on the real API server.
//!
//! With `TIDEGATE_RECORD` set, the first answers are written to the policy's `tests/upstream.jsonl`.

use anyhow::{Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use rayon::prelude::*;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::{plural, text_at};
use tidegate_e2e::case::Case;
use tidegate_e2e::host::Module;
use tidegate_e2e::in_repository;
use tidegate_e2e::judge::judge;

use crate::api_server::Client;
use crate::{Check, Stage};

const INPUTS: usize = 10_000;
const RECORDED: usize = 300;
const MIB: usize = 1 << 20;

pub(crate) const CHECKS: &[Check<Stage>] =
    &[("10,000 Secrets and ConfigMaps get the API server's verdict and fields", compare)];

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

/// A table case whose expected answer is the API server's.
fn ask(api: &Client, number: usize, resource: &Value) -> Result<String> {
    let (code, reply) = api.send(
        &format!("/api/v1/namespaces/shop/{}?dryRun=All", plural(text_at(resource, "/kind"))),
        Some(resource),
    )?;
    ensure!([201, 400, 422].contains(&code), "the API server answers {code}: {reply}");
    let reply: Value = serde_json::from_str(&reply)?;
    let causes = reply.pointer("/details/causes").and_then(Value::as_array).into_iter().flatten();
    let field =
        |cause| format!("spec.resource.{}", text_at(cause, "/field")).trim_end_matches(".[]").to_owned();
    let fields: std::collections::BTreeSet<_> = causes.map(field).collect();
    let object = json!({"apiVersion": "apps.kruise.io/v1alpha1", "kind": "ResourceDistribution", "metadata": {"name": "a"}, "spec": {"resource": resource}});
    // A value that cannot be decoded has code 400, and no field.
    let expect = json!({"allowed": code == 201, "fields": fields, "onlyFields": code == 422});
    Ok(json!({"name": format!("dry run {number}"), "checked": "kube-apiserver", "object": object, "expect": expect}).to_string())
}

fn compare(stage: &Stage) -> Result<()> {
    let (strategy, mut runner) = (resource(), TestRunner::deterministic());
    let generated = (0..INPUTS).map(|_| {
        strategy.new_tree(&mut runner).map(|tree| tree.current()).map_err(|reason| anyhow!("{reason}"))
    });
    let resources: Vec<_> = generated.chain(at_the_size_limits().map(Ok)).collect::<Result<_>>()?;
    let api = stage.api.admin()?;
    let lines: Vec<_> = resources
        .par_iter()
        .enumerate()
        .map(|(number, resource)| ask(&api, number, resource))
        .collect::<Result<_>>()?;
    if std::env::var_os("TIDEGATE_RECORD").is_some() {
        let first: Vec<_> = lines.iter().take(RECORDED).map(String::as_str).collect();
        std::fs::write(
            in_repository("policies/resource-distribution/tests/upstream.jsonl"),
            first.join("\n") + "\n",
        )?;
    }

    let module = Module::built(&Entry::named("resource-distribution")?)?;
    let disagreement = |line: &String| {
        Case::of_line("", line)
            .and_then(|case| judge(&case, &module))
            .err()
            .map(|fault| format!("{fault:#}\n{line:.1500}"))
    };
    let disagreements: Vec<_> = lines.par_iter().filter_map(disagreement).collect();
    let accepted = lines.iter().filter(|line| line.contains(r#""allowed":true"#)).count();
    print!("{accepted} of {} accepted ... ", lines.len());
    ensure!(
        disagreements.is_empty(),
        "{} disagreements:\n{}",
        disagreements.len(),
        disagreements.iter().take(8).cloned().collect::<Vec<_>>().join("\n\n")
    );
    ensure!(accepted > INPUTS / 10, "too few inputs are valid to test acceptance");
    Ok(())
}
