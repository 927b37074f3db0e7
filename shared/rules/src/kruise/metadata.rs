//! The `metadata` of a distribution, and of the resource that it embeds.

use super::paths::RESOURCE_METADATA;
use crate::kube::{Metadata, names};
use crate::rule::rules;
use crate::{Findings, Path, go};

rules! {
    /// The metadata of the distribution and of its resource is well formed.
    ///
    /// The API server refuses an object with a malformed name, label, annotation, finalizer or owner.
    /// If that object is the resource, Kruise cannot create a copy in any namespace.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    /// -    metadata: {name: Proxy_Settings}
    /// +    metadata: {name: proxy-settings}
    /// ```
    METADATA = "kruise/metadata";
}

/// The only finalizers that a core object may have without a domain.
const STANDARD_FINALIZERS: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];

pub(super) fn check_distribution(meta: &Metadata, findings: &mut Findings) {
    meta.check(&METADATA, &Path::new("metadata"), findings);
}

/// The API server asks more of a core object's metadata than of a custom resource's.
pub(super) fn check_resource(meta: &Metadata, findings: &mut Findings) {
    let at = RESOURCE_METADATA;
    meta.check(&METADATA, &at, findings);
    let namespace = meta.namespace;
    if !namespace.is_empty() && !names::is_dns_label(namespace) {
        findings
            .invalid(&METADATA, &at.field("namespace"), format_args!("`{namespace}` is not a DNS label"))
            .help("remove it: the targets decide where the copies go");
    }
    for (index, name) in meta.finalizers.iter().enumerate() {
        if !name.contains('/') && !STANDARD_FINALIZERS.contains(name) {
            findings
                .invalid(
                    &METADATA,
                    &at.field("finalizers").index(index),
                    format_args!("`{name}` is not a standard finalizer"),
                )
                .help("give it a domain, as in `example.com/cleanup`");
        }
    }
    let times =
        [("creationTimestamp", meta.creation_timestamp), ("deletionTimestamp", meta.deletion_timestamp)];
    for (field, time) in times {
        if time.is_some_and(|time| go::parse_rfc3339(time).is_none()) {
            findings.invalid(&METADATA, &at.field(field), "is not an RFC 3339 time").help("remove it");
        }
    }
}
