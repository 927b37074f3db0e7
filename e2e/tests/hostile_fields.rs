//! No value in any field traps a module.

#![cfg(test)]

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::{Guest, Module};
use tidegate_e2e::manifests::Manifests;
use tidegate_e2e::pointers;

/// A long text is made of these, in an order that a field's place in its example seeds.
const PIECES: [&str; 8] = ["a", "é", ".", "{{", "/", "😀", "-", "9"];

fn hostile_values(seed: usize) -> [Value; 14] {
    let long: String = (0..20_000).map(|n| PIECES[(n * (2 * seed + 1) / 3) % PIECES.len()]).collect();
    [
        Value::Null,
        json!(true),
        json!([]),
        json!([null, [1], {}]),
        json!({"": {"": null}}),
        json!(-1),
        json!(i64::MIN),
        json!(i64::MAX),
        json!(u64::MAX),
        json!(-1.5e308),
        json!(""),
        json!("é\u{0}😀\u{202e}-"),
        json!("a".repeat(70_000)),
        json!(long),
    ]
}

#[test]
fn every_field_of_every_example_may_hold_anything() {
    let runs = Entry::all().unwrap().into_par_iter().map(|policy| {
        let module = Module::built(&policy).unwrap();
        let mut runs = 0;
        for example in Example::all_of(&policy).unwrap() {
            let whole = json!({"request": example.request, "settings": example.settings, "cluster": example.cluster.objects});
            for (seed, pointer) in pointers(&whole).into_iter().enumerate().skip(1) {
                for value in hostile_values(seed) {
                    let mut input = whole.clone();
                    *input.pointer_mut(&pointer).unwrap() = value;
                    let cluster = Manifests::of(input["cluster"].as_array().cloned().unwrap_or_default());
                    let verdict = module.validate(&input["request"], &input["settings"], &module.session(Arc::new(cluster)));
                    let verdict = verdict.unwrap_or_else(|error| panic!("{} {}: {pointer}: {error:#}", policy.name, example.name()));
                    assert_eq!(verdict.accepted, verdict.message.is_none(), "{} {pointer}", policy.name);
                    runs += 1;
                }
            }
        }
        runs
    });
    assert!(runs.min() > Some(1000));
}
