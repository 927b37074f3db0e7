//! The host calls of one request: Kubewarden's two gates, its field masks, and a record of each call.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tidegate_catalog::{Kind, Metadata};

const CALLBACK_FAILURE: &str = "Callback evaluation failure: ";

/// The payload of a get or a list. A selector is refused, since each one would start a watch.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// Such as `networking.k8s.io/v1`.
    pub api_version: String,
    /// Such as `Ingress`.
    pub kind: String,
    /// Absent for the whole cluster.
    pub namespace: Option<String>,
    /// Absent for a list.
    pub name: Option<String>,
    #[serde(rename = "disable_cache")]
    _disable_cache: Option<bool>,
    field_masks: Vec<String>,
    #[serde(rename = "label_selector")]
    _no_label_selector: Option<()>,
    #[serde(rename = "field_selector")]
    _no_field_selector: Option<()>,
}

impl Read {
    /// The host's text for an object that does not exist.
    pub fn not_found(&self) -> String {
        let Self { api_version, kind, namespace, name, .. } = self;
        format!(
            "Cannot find {api_version}/{kind} named '{}' inside of namespace '{namespace:?}'",
            name.as_deref().unwrap_or_default()
        )
    }
}

/// A cluster behind the host. Errors are the host's texts, less its prefix.
pub trait Backend: Send + Sync {
    /// The named object.
    fn get(&self, read: &Read) -> Result<Value, String>;
    /// The objects of a kind.
    fn list(&self, read: &Read) -> Result<Vec<Value>, String>;
    /// Whether a `subject_access_review` is allowed.
    fn can_i(&self, review: &Value) -> Result<bool, String>;
}

/// One host call and its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    /// Such as `get_resource`.
    pub operation: String,
    /// The guest's payload.
    pub query: Value,
    /// The reply, or the error's text less the host's prefix.
    pub answer: Result<Value, String>,
}

/// Answers the host calls of a request.
pub struct Session {
    granted: Metadata,
    cluster: Arc<dyn Backend>,
    exchanges: Mutex<Vec<Exchange>>,
}

impl Session {
    pub(crate) fn new(granted: Metadata, cluster: Arc<dyn Backend>) -> Self {
        Self { granted, cluster, exchanges: Mutex::default() }
    }

    /// The calls that passed the gates, in order.
    pub fn exchanges(&self) -> Vec<Exchange> {
        self.exchanges.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Answers a module's waPC host call, with the reply or the text of an error.
    pub fn host_call(
        &self,
        binding: &str,
        namespace: &str,
        operation: &str,
        payload: &[u8],
    ) -> Result<Vec<u8>, String> {
        if (binding, namespace) != ("kubewarden", "kubernetes") {
            return Err(format!("unexpected call to {binding}/{namespace}"));
        }
        self.answer(operation, payload)
    }

    pub(crate) fn answer(&self, operation: &str, payload: &[u8]) -> Result<Vec<u8>, String> {
        let denied = |what: String| {
            format!("Policy has not been granted access to {what}. The violation has been reported.")
        };
        if !self.granted.host_capabilities.contains(&format!("kubernetes/{operation}")) {
            return Err(denied(format!("the 'kubernetes/{operation}' host capability")));
        }
        let query: Value = serde_json::from_slice(payload).map_err(|error| error.to_string())?;
        if !operation.starts_with("list_") && query.get("disable_cache") != Some(&json!(true)) {
            return Err("a cached call can make every policy on the server wait".to_owned());
        }
        let answer = if let Some(review) = query.get("subject_access_review") {
            self.cluster.can_i(review).map(|allowed| json!({"allowed": allowed}))
        } else {
            let read = Read::deserialize(&query).map_err(|error| error.to_string())?;
            let kind = Kind { api_version: read.api_version.clone(), kind: read.kind.clone() };
            if !self.granted.context_aware_resources.contains(&kind) {
                return Err(denied(format!("Kubernetes {}/{} resources", kind.api_version, kind.kind)));
            }
            self.read(&read)
        };
        let reply = match &answer {
            Ok(value) => Ok(value.to_string().into_bytes()),
            Err(text) => Err(format!("{CALLBACK_FAILURE}{}", text.trim_start_matches(CALLBACK_FAILURE))),
        };
        let exchange = Exchange { operation: operation.to_owned(), query, answer };
        self.exchanges.lock().unwrap_or_else(PoisonError::into_inner).push(exchange);
        reply
    }

    fn read(&self, read: &Read) -> Result<Value, String> {
        let masks: Vec<Vec<&str>> = read.field_masks.iter().map(|mask| mask.split('.').collect()).collect();
        let keeping = |always: &[&'static str], object: &Value| {
            let always = always.iter().filter(|_| !masks.is_empty()).map(std::slice::from_ref);
            masked(object, &masks.iter().map(Vec::as_slice).chain(always).collect::<Vec<_>>())
        };
        if read.name.is_some() {
            return Ok(keeping(&["apiVersion", "kind", "metadata"], &self.cluster.get(read)?));
        }
        // The API server leaves `apiVersion` and `kind` out of the items of a built-in kind's list.
        let items: Vec<_> =
            self.cluster.list(read)?.iter().map(|item| keeping(&["metadata"], item)).collect();
        Ok(
            json!({"apiVersion": read.api_version, "kind": format!("{}List", read.kind), "metadata": {}, "items": items}),
        )
    }
}

/// Keeps the masked fields. Where one mask extends another the longer wins, as in the policy server.
fn masked(value: &Value, masks: &[&[&str]]) -> Value {
    match value {
        _ if masks.iter().all(|mask| mask.is_empty()) => value.clone(),
        Value::Array(items) => items.iter().map(|item| masked(item, masks)).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter_map(|(key, member)| {
                let below: Vec<_> =
                    masks.iter().filter_map(|mask| mask.strip_prefix(&[key.as_str()])).collect();
                (!below.is_empty()).then(|| (key.clone(), masked(member, &below)))
            });
            Value::Object(kept.collect::<Map<_, _>>())
        }
        _ => value.clone(),
    }
}
