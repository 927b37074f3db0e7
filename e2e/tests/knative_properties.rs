//! What holds of the Knative policies for any input.

#![cfg(test)]

use std::sync::{Arc, LazyLock};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tidegate_catalog::{Entry, admission};
use tidegate_e2e::host::{Guest, Native};
use tidegate_e2e::manifests::Manifests;
use tidegate_rules::knative::{parse_domain_entry, sample_host, sample_short_name};

static DEFAULTS: LazyLock<Native> = LazyLock::new(|| Native(Entry::named("knative-route-defaults").unwrap()));

const TEMPLATE_PIECES: &[&str] = &[
    "{{",
    "}}",
    "{{- ",
    " -}}",
    " ",
    "\n",
    "(",
    ")",
    "\"",
    "\"a\"",
    "if ",
    "else ",
    "eq ",
    "ne ",
    "index ",
    ".Name",
    ".Tag",
    ".Labels ",
    "{{.Name}}",
    "{{if .Name}}",
    "{{else}}",
    "{{end}}",
    "é",
    "\\",
    "-",
];
const YAML_PIECES: &[&str] = &[
    "selector", ":", ": ", "\n", "  ", "- ", "{", "}", "[", "]", ",", "a", "&a ", "*a", "!t ", "? ", "|",
    "\"", "'", "---", "#", "é",
];

fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

/// An object in which each of these fields is absent, null, or one of its values.
fn object_of(fields: Vec<(&'static str, Vec<Value>)>) -> impl Strategy<Value = Value> {
    let members = fields.into_iter().map(|(name, mut values)| {
        values.push(Value::Null);
        proptest::option::of(select(values).prop_map(move |value| (name, value)))
    });
    members.collect::<Vec<_>>().prop_map(|members| members.into_iter().flatten().collect())
}

fn route() -> impl Strategy<Value = Value> {
    let target = object_of(vec![
        ("percent", vec![json!(0), json!(100), json!("50")]),
        ("latestRevision", vec![json!(true), json!(false), json!("no")]),
        ("revisionName", vec![json!(""), json!("shop-00001"), json!(7)]),
        ("future", vec![json!({"weight": 0.1, "list": [null, {}]})]),
    ]);
    let class = "networking.knative.dev/ingress.class";
    let metadata = object_of(vec![
        (
            "annotations",
            vec![
                json!({"a": "b"}),
                json!({class: ""}),
                json!({class: "contour"}),
                json!({class: 1}),
                json!([]),
            ],
        ),
        ("ownerReferences", vec![json!([]), json!([{"kind": "Service"}])]),
        ("future", vec![json!(u64::MAX)]),
    ]);
    (metadata, vec(prop_oneof![9 => target, 1 => Just(json!(3))], 0..4)).prop_map(|(metadata, traffic)| {
        json!({
            "apiVersion": "serving.knative.dev/v1", "kind": "Route", "metadata": metadata,
            "spec": {"traffic": traffic, "future": [1]}, "status": {"url": "https://shop.example.com"},
        })
    })
}

fn defaulted(route: &Value, stored: Option<&Value>) -> Option<Value> {
    let settings = json!({"pinIngressClass": true, "pinCertificateClass": true, "configNetwork": {}});
    let request = admission::request(Some(route), stored, "alice");
    let verdict =
        DEFAULTS.validate(&request, &settings, &DEFAULTS.session(Arc::new(Manifests::default()))).unwrap();
    assert!(verdict.accepted, "{}", verdict.said());
    verdict.mutated_object
}

/// The Route without the fields that the policy may write.
fn without_defaults(mut route: Value) -> Value {
    let annotations = route["metadata"].as_object_mut().unwrap().remove("annotations").unwrap_or_default();
    route["metadata"]["foreignAnnotation"] = annotations["a"].clone();
    for target in route["spec"]["traffic"].as_array_mut().unwrap().iter_mut().filter_map(Value::as_object_mut)
    {
        target.retain(|name, _| name != "percent" && name != "latestRevision");
    }
    route
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn defaults_settle_in_one_run(route in route(), stored in proptest::option::of(route())) {
        if let Some(once) = defaulted(&route, stored.as_ref()) {
            prop_assert_ne!(&once, &route);
            prop_assert_eq!(defaulted(&once, stored.as_ref()), None);
        }
    }

    #[test]
    fn defaults_keep_unknown_fields(route in route(), stored in proptest::option::of(route())) {
        if let Some(once) = defaulted(&route, stored.as_ref()) {
            prop_assert_eq!(without_defaults(once), without_defaults(route));
        }
    }

    #[test]
    fn no_template_panics(template in text_of(TEMPLATE_PIECES)) {
        let outputs = [sample_host(&template), sample_short_name(&template)];
        if !template.contains("{{") {
            prop_assert_eq!(outputs, [Some(template.clone()), Some(template)]);
        }
    }

    #[test]
    fn a_domain_entry_has_pairs_only_under_selector(entry in text_of(YAML_PIECES)) {
        let pairs = parse_domain_entry(&entry).unwrap_or_default();
        prop_assert!(pairs.is_empty() || entry.contains("selector"));
    }
}
