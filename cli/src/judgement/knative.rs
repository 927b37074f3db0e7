//! The ConfigMaps that Knative's operator would write for a `KnativeServing`.

use anyhow::Result;
use serde_json::json;
use serde_json::value::to_raw_value;

use crate::objects::{Identity, Object};

pub(super) fn config_maps(objects: &[Object]) -> Result<Vec<Object>> {
    let mut derived = Vec::new();
    for serving in objects
        .iter()
        .filter(|object| object.id.group == "operator.knative.dev" && object.id.kind == "KnativeServing")
    {
        let document = serving.parse()?;
        let config = document.root().at("spec.config");
        for short_name in ["network", "domain"] {
            let name = format!("config-{short_name}");
            // The operator takes either spelling, and leaves the defaults where there is neither.
            let entries = config.get(&name).members().chain(config.get(short_name).members());
            let data: serde_json::Map<_, _> =
                entries.map(|(key, value)| (key.to_owned(), json!(value))).collect();
            let metadata = json!({"name": name, "namespace": serving.id.namespace});
            derived.push(Object {
                json: to_raw_value(
                    &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}),
                )?,
                id: Identity {
                    group: String::new(),
                    kind: "ConfigMap".to_owned(),
                    name,
                    ..serving.id.clone()
                },
                api_version: "v1".to_owned(),
                ..serving.clone()
            });
        }
    }
    Ok(derived)
}
