//! What a dry run lets through, and Kruise's controller then fails on.

use super::resource::{AT, Kind, META, Resource};
use super::{Distribution, FROZEN_COPIES, UNCOPYABLE};
use crate::{Findings, Json};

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
    let meta = resource.meta;
    if meta.name().is_empty() {
        findings
            .risky(
                &UNCOPYABLE,
                &META.field("generateName"),
                "Kruise tracks its copies by name, and there is none",
            )
            .help("set `name` instead");
    }
    let version = meta.0.get("resourceVersion").text();
    if !version.starts_with('+') && version.parse::<u64>().is_ok_and(|version| version > 0) {
        findings
            .risky(
                &UNCOPYABLE,
                &META.field("resourceVersion"),
                "the API server refuses to create an object that has one",
            )
            .help("remove it");
    }
    if meta.controller().is_some() {
        findings
            .risky(
                &UNCOPYABLE,
                &META.field("ownerReferences"),
                "Kruise adds itself as a second controller, which the API server refuses",
            )
            .help("remove the owner that has `controller: true`");
    }
}

fn copies_can_be_updated(new: &Resource, old: Json, findings: &mut Findings) {
    const HELP: &str = "distribute it under a new name";
    let type_changes = new.kind == Kind::Secret && secret_type(new.json) != secret_type(old);
    let was_immutable = old.get("immutable").is_true();
    if !type_changes && !was_immutable {
        return;
    }
    // A faulty old resource has no copies that could refuse the change.
    let mut old_faults = Findings::keeping(0);
    let old = Resource::check(old, &mut old_faults);
    let Some(old) = old.filter(|old| !old_faults.rejects() && !old.meta.name().is_empty()) else { return };
    if type_changes {
        findings
            .risky(&FROZEN_COPIES, &AT.field("type"), "the existing copies cannot change their type")
            .help(HELP);
    }
    if was_immutable && (!new.json.get("immutable").is_true() || new.contents != old.contents) {
        findings
            .risky(
                &FROZEN_COPIES,
                &AT.field("immutable"),
                "the existing copies are immutable, so neither this flag nor `spec.resource.data` can change",
            )
            .help(HELP);
    }
}

fn secret_type(secret: Json<'_>) -> &str {
    secret.get("type").non_empty().unwrap_or("Opaque")
}
