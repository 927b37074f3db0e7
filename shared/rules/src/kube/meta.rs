//! Reads what identifies an object: its `apiVersion` and its `metadata`.

use crate::Json;

/// The group and version of an `apiVersion`. The core group is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

/// The label in which the API server repeats each namespace's name.
pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A view of an object's `metadata`, which takes a value of the wrong type for an absent one.
#[derive(Clone, Copy, Debug)]
pub struct ObjectMeta<'a>(pub Json<'a>);

impl<'a> ObjectMeta<'a> {
    /// The metadata of an object.
    pub fn of(object: Json<'a>) -> Self {
        Self(object.get("metadata"))
    }

    /// Empty when there is only a `generateName`.
    pub fn name(self) -> &'a str {
        self.0.get("name").text()
    }

    /// The namespace, if one is written.
    pub fn namespace(self) -> Option<&'a str> {
        self.0.get("namespace").non_empty()
    }

    /// The uid, which files do not have.
    pub fn uid(self) -> Option<&'a str> {
        self.0.get("uid").non_empty()
    }

    /// The map of labels.
    pub fn labels(self) -> Json<'a> {
        self.0.get("labels")
    }

    /// The map of annotations.
    pub fn annotations(self) -> Json<'a> {
        self.0.get("annotations")
    }

    /// A label's value. A key that holds `null` is present and empty, as Go decodes it.
    pub fn label(self, key: &str) -> Option<&'a str> {
        entry(self.labels(), key)
    }

    /// An annotation's value, read like a label's.
    pub fn annotation(self, key: &str) -> Option<&'a str> {
        entry(self.annotations(), key)
    }

    /// Whether the object only waits for its finalizers.
    pub fn is_being_deleted(self) -> bool {
        !self.0.get("deletionTimestamp").is_empty()
    }

    /// The owner references.
    pub fn owners(self) -> impl Iterator<Item = Json<'a>> + Clone {
        self.0.get("ownerReferences").items()
    }

    /// The owner reference that has `controller: true`.
    pub fn controller(self) -> Option<Json<'a>> {
        self.owners().find(|owner| owner.get("controller").is_true())
    }
}

fn entry<'a>(map: Json<'a>, key: &str) -> Option<&'a str> {
    let value = map.get(key);
    value.is_written().then(|| value.text())
}
