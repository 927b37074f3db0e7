//! The Kubernetes basics that the add-ons share.

pub mod labels;
mod meta;
mod meta_check;
pub mod names;
mod selector;

pub use meta::ObjectMeta;
pub use selector::Selector;

/// The group and version of an `apiVersion`. The core group is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

/// The label in which the API server repeats each namespace's name.
pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";
