//! Builds the request that the API server would send for an object.

use serde_json::{Value, json};
use tidegate_rules::kinds::KnownKind;
use tidegate_rules::kube::split_api_version;

/// What admission rules are matched against.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// The API group.
    pub group: &'a str,
    /// The API version.
    pub version: &'a str,
    /// The plural.
    pub resource: &'a str,
    /// Empty for the object itself.
    pub subresource: &'a str,
    /// In capitals.
    pub operation: &'a str,
    /// Whether the object is in a namespace.
    pub namespaced: bool,
}

impl<'a> Target<'a> {
    /// The target of an AdmissionRequest.
    pub fn of(request: &'a Value) -> Self {
        let text = |pointer| text_at(request, pointer);
        Self {
            group: text("/resource/group"),
            version: text("/resource/version"),
            resource: text("/resource/resource"),
            subresource: text("/subResource"),
            operation: text("/operation"),
            namespaced: !text("/namespace").is_empty(),
        }
    }
}

/// The string at a JSON pointer, or `""`.
pub fn text_at<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// A kind's resource name. For a kind that is not known, it follows the convention.
pub fn resource_name(group: &str, kind: &str) -> String {
    KnownKind::find(group, kind).map_or_else(|| plural(kind), |known| known.plural.to_owned())
}

/// The resource name that the convention gives a kind. [`resource_name`] knows better.
pub fn plural(kind: &str) -> String {
    let name = kind.to_ascii_lowercase();
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if name.ends_with('s') => format!("{name}es"),
        _ => format!("{name}s"),
    }
}

/// The AdmissionRequest of a CREATE, an UPDATE or a DELETE, according to which objects there are.
pub fn request(object: Option<&Value>, old: Option<&Value>, username: &str) -> Value {
    let subject = object.or(old).unwrap_or(&Value::Null);
    let (group, version) = split_api_version(text_at(subject, "/apiVersion"));
    let kind = text_at(subject, "/kind");
    let mut request = json!({
        "uid": "00000000-0000-0000-0000-000000000000",
        "kind": {"group": group, "version": version, "kind": kind},
        "resource": {"group": group, "version": version, "resource": resource_name(group, kind)},
        "name": subject.pointer("/metadata/name").and_then(Value::as_str),
        "namespace": subject.pointer("/metadata/namespace").and_then(Value::as_str),
        "operation": match (object, old) {
            (_, None) => "CREATE",
            (Some(_), Some(_)) => "UPDATE",
            (None, Some(_)) => "DELETE",
        },
        "userInfo": if username.is_empty() { json!({}) } else { json!({"username": username, "groups": ["system:authenticated"]}) },
        "dryRun": false,
        "object": object,
        "oldObject": old,
    });
    if let Some(fields) = request.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    request
}

/// An AdmissionRequest in its envelope.
pub fn review(request: &Value) -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
}
