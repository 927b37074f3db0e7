//! A cluster that is a list of manifests.

use serde::Deserialize;
use serde_json::Value;
use tidegate_catalog::admission::text_at;

use crate::session::{Backend, Read};

/// What the host says when it cannot reach the API server.
pub const UNREACHABLE: &str = "ServiceError: client error (Connect)";

/// Something that a user may do.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Permission {
    user: String,
    verb: String,
    resource: String,
    /// Empty for every namespace.
    #[serde(default)]
    namespace: String,
}

/// The objects and permissions that lookups find.
#[derive(Clone, Debug, Default)]
pub struct Manifests {
    /// An object without a namespace is found in any.
    pub objects: Vec<Value>,
    /// What can-i allows.
    pub permissions: Vec<Permission>,
    /// Fails every call with this text, in which `<apiVersion>` and `<kind>` are filled in.
    pub error: Option<String>,
}

impl Manifests {
    /// A cluster of these objects, in which nobody may do anything.
    pub fn of(objects: Vec<Value>) -> Self {
        Self { objects, ..Self::default() }
    }

    fn matching<'m>(&'m self, read: &'m Read) -> Result<impl Iterator<Item = &'m Value>, String> {
        if let Some(error) = &self.error {
            return Err(error.replace("<apiVersion>", &read.api_version).replace("<kind>", &read.kind));
        }
        Ok(self.objects.iter().filter(|object| {
            let namespace = text_at(object, "/metadata/namespace");
            text_at(object, "/apiVersion") == read.api_version
                && text_at(object, "/kind") == read.kind
                && read.namespace.as_ref().is_none_or(|wanted| namespace.is_empty() || namespace == wanted)
        }))
    }
}

impl Backend for Manifests {
    fn get(&self, read: &Read) -> Result<Value, String> {
        let is_named = |object: &&Value| Some(text_at(object, "/metadata/name")) == read.name.as_deref();
        self.matching(read)?.find(is_named).cloned().ok_or_else(|| read.not_found())
    }

    fn list(&self, read: &Read) -> Result<Vec<Value>, String> {
        Ok(self.matching(read)?.cloned().collect())
    }

    fn can_i(&self, review: &Value) -> Result<bool, String> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        Ok(self.permissions.iter().any(|may| {
            may.user == text_at(review, "/user")
                && may.verb == text_at(review, "/resource_attributes/verb")
                && may.resource == text_at(review, "/resource_attributes/resource")
                && ["", text_at(review, "/resource_attributes/namespace")].contains(&may.namespace.as_str())
        }))
    }
}
