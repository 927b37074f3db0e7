//! A variable in a field of a table case causes no finding, and seldom hides one about another field.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_e2e::case::{Case, cases_of};
use tidegate_e2e::pointers;

use crate::repo::{Repo, deployed};
use crate::tables::files_can_express;

/// Another seed picks other cases and fields.
const SEED: u64 = 1;
const CASES_PER_POLICY: usize = 25;
const FIELDS_PER_CASE: usize = 6;
/// Larger cases are about limits of size, and are slow.
const MAX_CASE_BYTES: usize = 20_000;
/// A list finds Certificates by this label as it is written, so it misses one that has a variable there.
const KNOWN_GAP: &str = "networking.knative.dev~1wildcardDomain";

fn lot_of(thing: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (SEED, thing).hash(&mut hasher);
    hasher.finish()
}

/// The objects of a case: `new` has the one under review and then the cluster's, and `old` the stored one.
fn scene_of(case: &Case) -> Value {
    let new: Vec<_> = std::iter::once(&case.request["object"]).chain(&case.cluster.objects).collect();
    json!({"new": new, "old": case.request.get("oldObject").into_iter().collect::<Vec<_>>()})
}

/// Some scalars, but no empty string and none that says which object it is in: the variants share one run.
fn fields_of(scene: &Value, case: &Case) -> Vec<String> {
    let is_identity = |pointer: &str| {
        let within = pointer.splitn(4, '/').nth(3).unwrap_or_default();
        ["apiVersion", "kind", "metadata/name", "metadata/namespace"].contains(&within)
    };
    let is_scalar = |value: &Value| {
        value.as_str().is_some_and(|text| !text.is_empty()) || value.is_number() || value.is_boolean()
    };
    let mut fields = pointers(scene);
    fields.retain(|pointer| is_scalar(scene.pointer(pointer).unwrap()) && !is_identity(pointer));
    fields.retain(|pointer| !pointer.ends_with(KNOWN_GAP));
    fields.sort_by_cached_key(|pointer| lot_of((&case.name, pointer)));
    fields.truncate(FIELDS_PER_CASE);
    fields
}

fn with(scene: &Value, field: &str, value: Value) -> Value {
    let mut scene = scene.clone();
    *scene.pointer_mut(field).unwrap() = value;
    scene
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    rule: String,
    path: String,
    message: String,
}

/// The findings on the object under review in each scene. Each has a file, which its lookups prefer.
fn findings_in(policy: &Entry, case: &Case, scenes: &[Value]) -> Vec<BTreeSet<Found>> {
    let spec = format!("allowInsideAdmissionControllerNamespace: true, settings: {}", case.settings);
    let repo = Repo::with(&[("policy.yaml", &deployed(policy.name, &spec)), ("context.yaml", "")]);
    for (index, scene) in scenes.iter().enumerate() {
        for side in ["new", "old"] {
            let documents = scene[side].as_array().unwrap().iter().map(Value::to_string);
            repo.write(&format!("{side}/{index}.yaml"), documents.collect::<Vec<_>>().join("\n---\n"));
        }
    }
    let namespace = case.request["namespace"].as_str().unwrap_or("default");
    let report =
        repo.check(&format!("new --base old --context context.yaml --policies policy.yaml -n {namespace}"));
    let in_scene = |index| {
        let all = report.json["findings"].as_array().unwrap().iter();
        let own = all.filter(|found| found["file"] == format!("new/{index}.yaml") && found["line"] == 1);
        let text = |found: &Value, key| found[key].as_str().unwrap().to_owned();
        own.map(|it| Found { rule: text(it, "rule"), path: text(it, "path"), message: text(it, "message") })
            .collect()
    };
    (0..scenes.len()).map(in_scene).collect()
}

/// Another value of the same type.
fn other_than(value: &Value) -> Value {
    match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(_) => json!(7777),
        _ => json!("other"),
    }
}

/// Whether the field is the one that the path names, or within it.
fn is_within(field: &str, path: &str) -> bool {
    let plain = |text: &str| text.replace("~1", "").replace(['/', '.', '[', ']'], "");
    plain(field.splitn(4, '/').nth(3).unwrap_or_default()).starts_with(&plain(path))
}

#[derive(Default)]
struct Tally {
    variants: usize,
    caused: Vec<String>,
    kept: usize,
    hidden: Vec<String>,
}

fn tally(policy: &Entry, case: &Case) -> Tally {
    let scene = scene_of(case);
    let fields = fields_of(&scene, case);
    let variants = fields.iter().flat_map(|field| {
        [json!("${VAR}"), other_than(scene.pointer(field).unwrap())].map(|value| with(&scene, field, value))
    });
    let scenes: Vec<_> = std::iter::once(scene.clone()).chain(variants).collect();
    let findings = findings_in(policy, case, &scenes);
    let (original, variants) = findings.split_first().unwrap();
    let mut tally = Tally { variants: fields.len(), ..Tally::default() };
    for (field, pair) in fields.iter().zip(variants.chunks(2)) {
        let describe = |found: &Found| {
            format!(
                "{} {field}={} | {} | {} | {}",
                found.rule,
                scene.pointer(field).unwrap(),
                found.path,
                found.message,
                case.name
            )
        };
        let is_like = |one: &Found, other: &Found| (&one.rule, &one.path) == (&other.rule, &other.path);
        // The case's own value is one that the variable may get.
        let caused = pair[0].iter().filter(|found| !original.iter().any(|it| is_like(it, found)));
        tally.caused.extend(caused.map(describe));
        for found in original.intersection(&pair[1]).filter(|found| !is_within(field, &found.path)) {
            if pair[0].iter().any(|it| is_like(it, found)) {
                tally.kept += 1;
            } else {
                tally.hidden.push(describe(found));
            }
        }
    }
    tally
}

#[test]
fn a_variable_silences_only_the_rules_that_need_it() {
    let policies = Entry::all().unwrap();
    let is_fit = |case: &Case| {
        files_can_express(case) && !case.is_recorded() && scene_of(case).to_string().len() <= MAX_CASE_BYTES
    };
    let sample = |policy| {
        let mut cases = cases_of(policy).unwrap();
        cases.retain(is_fit);
        cases.sort_by_cached_key(|case| lot_of(&case.name));
        cases.into_iter().take(CASES_PER_POLICY).map(move |case| (policy, case))
    };
    let cases: Vec<_> = policies.iter().flat_map(sample).collect();
    let tallies: Vec<_> = cases.par_iter().map(|(policy, case)| tally(policy, case)).collect();
    let caused: Vec<_> = tallies.iter().flat_map(|tally| &tally.caused).collect();
    let hidden: Vec<_> = tallies.iter().flat_map(|tally| &tally.hidden).collect();
    let variants: usize = tallies.iter().map(|tally| tally.variants).sum();
    let kept: usize = tallies.iter().map(|tally| tally.kept).sum();
    println!("{variants} variables caused {} findings, hid {} and left {kept}", caused.len(), hidden.len());
    assert!(caused.is_empty(), "{caused:#?}");
    // A finding may outlast one other value and still need the field, as when both are the wrong Service.
    assert!(kept > 300 && hidden.len() * 10 < kept, "{kept} were kept, but not {hidden:#?}");
}
