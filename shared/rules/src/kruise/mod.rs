//! OpenKruise: a ResourceDistribution, and the Secret or ConfigMap that it copies into namespaces.
//!
//! No finding here may hold a value of the resource's data, nor of an annotation.

mod contents;
mod distribution;
mod metadata;
mod paths;
mod permission;
mod policy;
mod resource;
mod targets;
mod warnings;

pub use distribution::Distribution;
pub use permission::check_author;
pub use policy::ResourceDistribution;
pub use resource::Resource;

#[allow(deprecated, reason = "a release had them here")]
pub use crate::deprecated::kruise::*;
