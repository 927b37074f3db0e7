//! The Kubernetes basics that the add-ons share.

pub mod labels;
mod meta;
mod metadata;
pub mod names;
pub(crate) mod pod;
pub(crate) mod quantity;
mod selector;

pub use meta::{NAME_LABEL, ObjectMeta, split_api_version};
pub(crate) use metadata::Metadata;
pub(crate) use quantity::is_quantity;
pub use selector::Selector;
