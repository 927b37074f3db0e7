//! Seeded properties of the Argo Rollouts policies, on their native builds.

#![cfg(test)]

use std::sync::{Arc, LazyLock};

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tidegate_catalog::{Entry, admission};
use tidegate_e2e::host::{Guest, Native};
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::response::Verdict;
use tidegate_rules::argo::alb::{decode_action, decode_conditions};
use tidegate_rules::argo::record::{LEGACY_RECORD, RECORD, Record};

static PRESERVE: LazyLock<Native> =
    LazyLock::new(|| Native(Entry::named("rollout-ingress-preserve").unwrap()));

/// The Ingress is both an ALB Ingress of each Rollout and the nginx canary of `web`.
const INGRESS: &str = "web-public-canary";
const ROLLOUTS: &[&str] = &["web", "cart", "gone"];
const KEYS: &[&str] = &["p/actions.root", "p/actions.preview", "p/conditions.preview", "p/canary-weight"];

fn rollout(name: &str) -> Value {
    let routing = json!({
        "alb": {"ingress": INGRESS, "rootService": "root", "annotationPrefix": "p"},
        "nginx": {"stableIngress": "public", "annotationPrefix": "p"},
        "managedRoutes": [{"name": "preview"}],
    });
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Rollout",
        "metadata": {"name": name, "namespace": "shop"},
        "spec": {"strategy": {"canary": {"trafficRouting": routing}}},
    })
}

fn annotations() -> impl Strategy<Value = Value> {
    let record =
        btree_map(select(ROLLOUTS), subsequence(KEYS, 0..=4), 0..3).prop_map(|map| json!(map).to_string());
    let legacy = vec((select(ROLLOUTS), select(KEYS)).prop_map(|(name, key)| format!("{name}:{key}")), 0..3);
    let values = btree_map(select(KEYS), select(&["1", "2"][..]), 0..=4);
    let record = option::of(prop_oneof![5 => record, 1 => Just("{".to_owned())]);
    (values, record, option::of(legacy)).prop_map(|(values, record, legacy)| {
        let mut annotations = json!(values);
        let records = json!({RECORD: record, LEGACY_RECORD: legacy.map(|pieces| pieces.join(","))});
        json_patch::merge(&mut annotations, &records);
        annotations
    })
}

fn rule() -> impl Strategy<Value = Value> {
    let path = select(&["root", "preview", "docs"][..])
        .prop_map(|name| json!({"backend": {"service": {"name": name}}}));
    (select(&["a", "b"][..]), vec(path, 0..3))
        .prop_map(|(host, paths)| json!({"host": host, "http": {"paths": paths}}))
}

fn ingress() -> impl Strategy<Value = Value> {
    (annotations(), vec(rule(), 0..3), select(ROLLOUTS), 0..2_u8).prop_map(
        |(annotations, rules, owner, team)| {
            json!({
                "apiVersion": "networking.k8s.io/v1",
                "kind": "Ingress",
                "metadata": {
                    "name": INGRESS,
                    "namespace": "shop",
                    "annotations": annotations,
                    "labels": {"team": team.to_string()},
                    "ownerReferences": [{"kind": "Rollout", "name": owner, "controller": true}],
                },
                "spec": {"rules": rules},
            })
        },
    )
}

fn settings() -> impl Strategy<Value = Value> {
    (subsequence(&["annotations", "labels", "spec"][..], 1..=3), any::<bool>())
        .prop_map(|(parts, migrate)| json!({"parts": parts, "migrateLegacyRecord": migrate}))
}

fn preserve(new: &Value, old: &Value, settings: &Value) -> Verdict {
    let session = PRESERVE.session(Arc::new(Manifests::of(vec![rollout("web"), rollout("cart")])));
    PRESERVE.validate(&admission::request(Some(new), Some(old), "dev"), settings, &session).unwrap()
}

/// Well-formed JSON with the keys that the parsers know, and scalars that trip parsers.
fn json_text() -> impl Strategy<Value = String> {
    const SCALARS: &[&str] =
        &["null", "true", "-0", "1e999", "2147483648", r#""é""#, r#""\ud800""#, r#""a:b,c""#];
    const NAMES: &[&str] =
        &["type", "forwardConfig", "TARGETGROUPſ", "weight", "field", "sourceIPConfig", "values", r"\udc00"];
    select(SCALARS).prop_map(str::to_owned).prop_recursive(5, 32, 4, |value| {
        let member = (select(NAMES), value.clone()).prop_map(|(name, value)| format!(r#""{name}":{value}"#));
        prop_oneof![
            vec(value, 0..4).prop_map(|items| format!("[{}]", items.join(","))),
            vec(member, 0..4).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

fn damaged_json_text() -> impl Strategy<Value = String> {
    (json_text(), 0..80_usize, any::<char>()).prop_map(|(mut text, place, stray)| {
        text.insert(text.floor_char_boundary(place), stray);
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 512,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn preserving_settles_in_one_run(new in ingress(), old in ingress(), settings in settings()) {
        let first = preserve(&new, &old, &settings);
        prop_assert!(first.accepted);
        prop_assert_eq!(first.warnings.len(), usize::from(first.mutated_object.is_some()));
        if let Some(repaired) = first.mutated_object {
            prop_assert_ne!(&repaired, &new);
            prop_assert_eq!(preserve(&repaired, &old, &settings).word(), "accepted");
        }
    }

    #[test]
    fn preserving_keeps_unknown_fields(mut new in ingress(), old in ingress(), settings in settings()) {
        let unknown = json!({"future": [0.1, null], "metadata": {"future": {}, "annotations": {"future": "x"}}});
        let mut expected = preserve(&new, &old, &settings).mutated_object.unwrap_or_else(|| new.clone());
        json_patch::merge(&mut expected, &unknown);
        json_patch::merge(&mut new, &unknown);
        prop_assert_eq!(preserve(&new, &old, &settings).mutated_object.unwrap_or(new), expected);
    }

    #[test]
    fn parsers_never_panic_and_records_survive_writing(text in prop_oneof![json_text(), damaged_json_text()]) {
        _ = (decode_action(&text), decode_conditions(&text));
        if let Ok(record) = Record::parse(&text) {
            let written = record.to_json();
            prop_assert_eq!(&Record::parse(&written).unwrap(), &record);
        }
        if let Some(record) = Record::parse_legacy(&text) {
            let written = record.to_legacy();
            prop_assert_eq!(&Record::parse_legacy(&written).unwrap(), &record);
        }
    }
}
