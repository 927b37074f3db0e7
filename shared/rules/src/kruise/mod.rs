//! OpenKruise: a ResourceDistribution, and the Secret or ConfigMap that it copies into namespaces.
//!
//! No finding here may hold a value of the resource's data, nor of an annotation.

mod contents;
mod distribution;
mod permission;
mod resource;
mod targets;
mod warnings;

pub use distribution::Distribution;
pub use permission::check_author;
pub use resource::Resource;

/// The API group of a ResourceDistribution.
pub const GROUP: &str = "apps.kruise.io";

crate::rule::rules! {
    /// The rules of `resource-distribution`.
    RULES:
    FEATURE_GATE = "kruise/feature-gate", "Kruise's `ResourceDistributionGate` is on, as `featureGateEnabled` tells.";
    METADATA = "kruise/metadata",
        "The names, labels, annotations, finalizers and owners of the distribution and of its resource are well formed.";
    RESOURCE_KIND = "kruise/resource-kind", "`spec.resource` is one `v1` Secret or ConfigMap.";
    RESOURCE_IDENTITY = "kruise/resource-identity", "An update keeps the resource's kind and name, unless they were at fault.";
    DATA_KEY = "kruise/data-key", "Each data key could be a file's name, and is not in both `data` and `binaryData`.";
    DATA_VALUE = "kruise/data-value", "Each value is text, or base64 where the field holds bytes.";
    DATA_SIZE = "kruise/data-size", "The decoded values add up to at most 1 MiB.";
    SECRET_TYPE = "kruise/secret-type", "A Secret has the keys that its `type` needs.";
    TARGET_NAME = "kruise/target-name", "Each listed namespace is a DNS label, and is not both included and excluded.";
    TARGET_SELECTOR = "kruise/target-selector", "The namespace selector is well formed.";
    AUTHOR_PERMISSION = "kruise/author-permission",
        "Under `requireAuthorPermission`, the author may write the copies in every target namespace.";
    UNCOPYABLE = "kruise/uncopyable",
        "Warns. The resource has a name, no `resourceVersion` and no controlling owner, so that Kruise can create its copies.";
    FROZEN_COPIES = "kruise/frozen-copies",
        "Warns. An update changes neither a Secret's `type` nor an immutable resource, so that Kruise can update the copies.";
}
