//! What a dry run lets through, and Kruise's controller then fails on.

use super::distribution::Distribution;
use super::paths::{RESOURCE, RESOURCE_METADATA};
use super::resource::{Resource, Secret};
use crate::rule::rules;
use crate::{Findings, Json};

rules! {
    /// Warns. The resource has a name, no `resourceVersion` and no controlling owner.
    ///
    /// Kruise accepts the distribution, but then fails to create the copies or to find them again.
    /// These fields usually come with an object that was exported from a cluster.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      metadata:
    ///        name: proxy-settings
    /// -      resourceVersion: "48213"
    /// ```
    UNCOPYABLE = "kruise/uncopyable";

    /// Warns. An update changes neither a Secret's `type` nor an immutable resource.
    ///
    /// Kruise accepts the update, but the API server refuses it for every existing copy, so the
    /// namespaces keep the old values. Distribute the new values under a new name.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      immutable: true
    /// -    data: {retries: "5"}
    /// +    data: {retries: "3"}
    ///  --- # stored
    ///  spec:
    ///    resource:
    ///      data: {retries: "3"}
    /// ```
    FROZEN_COPIES = "kruise/frozen-copies";
}

impl Resource<'_> {
    /// Warns about a valid resource that Kruise could not copy.
    pub fn warn(&self, old: Option<&Distribution>, findings: &mut Findings) {
        copies_can_be_created(self, findings);
        if let Some(old) = old {
            copies_can_be_updated(self, old.resource, findings);
        }
    }
}

fn copies_can_be_created(resource: &Resource, findings: &mut Findings) {
    let meta = &resource.meta;
    if meta.name.is_empty() {
        findings
            .risky(
                &UNCOPYABLE,
                &RESOURCE_METADATA.field("generateName"),
                "Kruise tracks its copies by name, and there is none",
            )
            .help("set `name` instead");
    }
    let version = meta.resource_version;
    // The API server ignores a version that Go cannot parse, and Go takes no `+`.
    if !version.starts_with('+') && version.parse::<u64>().is_ok_and(|version| version > 0) {
        findings
            .risky(
                &UNCOPYABLE,
                &RESOURCE_METADATA.field("resourceVersion"),
                "the API server refuses to create an object that has one",
            )
            .help("remove it");
    }
    if meta.has_controller() {
        findings
            .risky(
                &UNCOPYABLE,
                &RESOURCE_METADATA.field("ownerReferences"),
                "Kruise adds itself as a second controller, which the API server refuses",
            )
            .help("remove the owner that has `controller: true`");
    }
}

fn copies_can_be_updated(new: &Resource, old: Json, findings: &mut Findings) {
    const HELP: &str = "distribute it under a new name";
    // A ConfigMap's `immutable` reads like a Secret's.
    let stored: Secret = old.decode_leniently();
    let type_changes = new.secret_type.is_some_and(|new_type| new_type != stored.type_or_default());
    let was_immutable = stored.immutable;
    if !type_changes && !was_immutable {
        return;
    }
    // A faulty old resource has no copies that could refuse the change.
    let mut old_faults = Findings::keeping(0);
    let old = Resource::check(old, &mut old_faults);
    let Some(old) = old.filter(|old| !old_faults.rejects() && !old.meta.name.is_empty()) else { return };
    if type_changes {
        findings
            .risky(&FROZEN_COPIES, &RESOURCE.field("type"), "the existing copies cannot change their type")
            .help(HELP);
    }
    if was_immutable && (!new.is_immutable || new.contents != old.contents) {
        findings
            .risky(
                &FROZEN_COPIES,
                &RESOURCE.field("immutable"),
                "the existing copies are immutable, so neither this flag nor `spec.resource.data` can change",
            )
            .help(HELP);
    }
}
