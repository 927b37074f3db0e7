//! The ConfigMaps that Knative's operator would write for a `KnativeServing`.
//!
//! Only `spec.config` decides their content. `spec.ingress` picks what is installed, but does not
//! set `ingress-class`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;
use tidegate_rules::Json;
use tidegate_rules::kube::ObjectMeta;

use crate::objects::Object;

const PREFIX: &str = "config-";
/// Those of every installation that a rule reads. As they are released, they set nothing.
const ALWAYS_WRITTEN: [&str; 5] = ["autoscaler", "defaults", "domain", "features", "network"];
const USUAL_NAMESPACE: &str = "knative-serving";

pub(in crate::judgement) fn config_maps(objects: &[Object]) -> Result<Vec<Object>> {
    let mut derived = Vec::new();
    for serving in objects.iter().filter(|object| object.id.is_a("operator.knative.dev", "KnativeServing")) {
        let document = serving.parse()?;
        let config = document.root().at("spec.config");
        let mut namespaces = BTreeSet::from([serving.id.namespace.as_str()]);
        if ObjectMeta::of(document.root()).namespace().is_none() {
            // `--namespace` is meant for the applications, and Knative is seldom installed beside them.
            namespaces.insert(USUAL_NAMESPACE);
        }
        let mut contents: BTreeMap<_, _> = ALWAYS_WRITTEN.map(|name| (name, Json::ABSENT)).into();
        for (name, data) in config.members().filter(|(_, data)| data.is_present()) {
            // Where both spellings are written, the operator takes the full name and ignores the other.
            if let Some(short_name) = name.strip_prefix(PREFIX) {
                contents.insert(short_name, data);
            } else if contents.get(name).is_none_or(|known| known.is_absent()) {
                contents.insert(name, data);
            }
        }
        for namespace in namespaces {
            for (short_name, data) in &contents {
                let data: serde_json::Map<_, _> =
                    data.members().map(|(key, value)| (key.to_owned(), json!(value))).collect();
                let metadata = json!({"name": format!("{PREFIX}{short_name}"), "namespace": namespace});
                derived.push(serving.implying(
                    &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}),
                )?);
            }
        }
    }
    Ok(derived)
}
