//! Puts back the canary Ingress that the controller makes for nginx.

use super::repair::Repair;
use super::update::{Rollouts, Update};
use crate::Path;
use crate::argo::model::{CANARY_SUFFIX, Router, controlling_rollout};

const METADATA: Path = Path::new("metadata");

pub(super) fn restore<'a>(update: &Update<'a>, rollouts: &mut Rollouts, repair: &mut Repair<'a>) {
    let Some(owner) = controlling_rollout(update.old.meta) else { return };
    let (new_labels, old_labels) = (update.new.meta.labels(), update.old.meta.labels());
    let labels_changed =
        update.parts.labels && new_labels != old_labels && !(new_labels.is_empty() && old_labels.is_empty());
    let other_part_changed = labels_changed || update.spec_changed;
    let is_affected = other_part_changed || update.lost.keys().any(|key| prefix_of_canary_key(key).is_some());
    if !is_affected || !update.name.ends_with(CANARY_SUFFIX) {
        return;
    }
    let Some(rollout) = rollouts.get(owner.get("name").text(), &METADATA.field("ownerReferences")) else {
        return;
    };
    if rollout.has_other_uid_than(owner) || !rollout.canary_names().any(|name| name == update.name) {
        return;
    }

    let prefix = rollout.nginx().map(Router::prefix);
    for (key, text) in update.lost.iter().filter(|(key, _)| prefix_of_canary_key(key) == prefix) {
        repair.set_annotation(key, *text);
        repair.credit(rollout.name);
    }
    if labels_changed {
        repair.restore_field(&METADATA, "labels", old_labels);
    }
    if update.spec_changed {
        repair.restore_field(&Path::ROOT, "spec", update.old.spec);
    }
    if other_part_changed {
        repair.credit(rollout.name);
    }
}

/// The prefix of a key that makes an Ingress a canary, or sets its share.
fn prefix_of_canary_key(key: &str) -> Option<&str> {
    ["/canary", "/canary-weight", "/canary-weight-total"].iter().find_map(|name| key.strip_suffix(name))
}
