//! Puts back the ALB annotations that live Rollouts claim, and the claims themselves.

use std::collections::{BTreeMap, BTreeSet};

use super::repair::Repair;
use super::routes::LostPaths;
use super::update::{Rollouts, Update};
use crate::argo::ANNOTATIONS;
use crate::argo::alb_key::AlbKey;
use crate::argo::model::Rollout;
use crate::argo::record::{Entry, LEGACY_RECORD, RECORD, Record, keys_of};
use crate::kube::ObjectMeta;

/// One Rollout's entry in a record of the old object. The new object cannot claim anything.
struct Claim<'r, 'a> {
    rollout: &'r str,
    entry: &'r Entry<'a>,
    is_legacy: bool,
}

pub(super) fn restore<'a>(
    update: &Update<'a>,
    migrate_legacy_record: bool,
    rollouts: &mut Rollouts,
    repair: &mut Repair<'a>,
) {
    if update.lost.is_empty() && !update.spec_changed && !migrate_legacy_record {
        return;
    }
    let (stored, mut sent) = (Records::of(update.old.meta), Records::of(update.new.meta));
    let mut lost_paths = LostPaths::of(update);
    let stored_annotations =
        if lost_paths.is_empty() { BTreeMap::new() } else { update.old.meta.annotations().text_map() };
    for claim in stored.claims() {
        let migrates = claim.is_legacy && migrate_legacy_record;
        let needs_entry = update.parts.annotations && (migrates || !sent.holds(&claim, claim.is_legacy));
        let is_affected = |key| update.lost.contains_key(key) || lost_paths.might_use(key);
        if !needs_entry && !keys_of(claim.entry).any(is_affected) {
            continue;
        }
        let at = ANNOTATIONS.key(if claim.is_legacy { LEGACY_RECORD } else { RECORD });
        let live = rollouts
            .get(claim.rollout, &at)
            .filter(|rollout| rollout.alb_ingresses().any(|name| name == update.name));
        let Some(owned) = live.as_ref().and_then(OwnedKeys::of) else { continue };

        let mut changed = needs_entry && sent.restore(&claim, migrates);
        for key in keys_of(claim.entry).filter(|key| owned.contains(key)) {
            if let Some(text) = update.lost.get(key) {
                repair.set_annotation(key, *text);
                changed = true;
            }
            if let Some(route) = owned.route_of(key).filter(|_| stored_annotations.contains_key(key)) {
                changed |= lost_paths.protect(route);
            }
        }
        if changed {
            repair.credit(claim.rollout);
        }
    }
    sent.write(repair);
    lost_paths.restore(repair);
}

/// The keys that a Rollout's spec gives it today, whatever it claimed in the past.
struct OwnedKeys<'c> {
    prefix: &'c str,
    action_service: Option<&'c str>,
    routes: BTreeSet<&'c str>,
}

impl<'c> OwnedKeys<'c> {
    fn of(rollout: &'c Rollout) -> Option<Self> {
        Some(Self {
            prefix: rollout.alb()?.prefix(),
            action_service: rollout.canary.action_service(),
            routes: rollout.canary.traffic_routing.route_names().collect(),
        })
    }

    fn contains(&self, key: &str) -> bool {
        match AlbKey::parse(key, self.prefix) {
            Some(AlbKey::Actions(name)) => self.action_service == Some(name) || self.routes.contains(name),
            Some(AlbKey::Conditions(name)) => self.routes.contains(name),
            None => false,
        }
    }

    /// The managed route whose action this key holds.
    fn route_of<'k>(&self, key: &'k str) -> Option<&'k str> {
        match AlbKey::parse(key, self.prefix)? {
            AlbKey::Actions(name) if self.routes.contains(name) => Some(name),
            _ => None,
        }
    }
}

/// Both records of an Ingress. A malformed one counts as empty.
struct Records<'a> {
    current: Record<'a>,
    legacy: Record<'a>,
    current_changed: bool,
    legacy_changed: bool,
}

impl<'a> Records<'a> {
    fn of(meta: ObjectMeta<'a>) -> Self {
        let text = |key| meta.annotation(key).unwrap_or_default();
        Self {
            current: Record::parse(text(RECORD)).unwrap_or_default(),
            legacy: Record::parse_legacy(text(LEGACY_RECORD)).unwrap_or_default(),
            current_changed: false,
            legacy_changed: false,
        }
    }

    fn claims(&self) -> impl Iterator<Item = Claim<'_, 'a>> {
        let current =
            self.current.0.iter().map(|(rollout, entry)| Claim { rollout, entry, is_legacy: false });
        let legacy = self.legacy.0.iter().filter(|(rollout, _)| !self.current.0.contains_key(*rollout));
        current.chain(legacy.map(|(rollout, entry)| Claim { rollout, entry, is_legacy: true }))
    }

    fn holds(&self, claim: &Claim, in_legacy: bool) -> bool {
        let record = if in_legacy { &self.legacy } else { &self.current };
        record.0.get(claim.rollout).is_some_and(|entry| keys_of(entry).eq(keys_of(claim.entry)))
    }

    /// Puts an entry where it belongs, and tells whether that changed anything.
    fn restore(&mut self, claim: &Claim<'_, 'a>, migrates: bool) -> bool {
        let moved_out = migrates && self.legacy.0.remove(claim.rollout).is_some();
        self.legacy_changed |= moved_out;
        let in_legacy = claim.is_legacy && !migrates;
        if self.holds(claim, in_legacy) {
            return moved_out;
        }
        let (record, changed) = if in_legacy {
            (&mut self.legacy, &mut self.legacy_changed)
        } else {
            (&mut self.current, &mut self.current_changed)
        };
        record.0.insert(claim.rollout.to_owned(), claim.entry.clone());
        *changed = true;
        true
    }

    fn write(&self, repair: &mut Repair) {
        if self.current_changed {
            repair.set_annotation(RECORD, self.current.to_json());
        }
        if self.legacy_changed && self.legacy.0.is_empty() {
            repair.remove_annotation(LEGACY_RECORD);
        } else if self.legacy_changed {
            repair.set_annotation(LEGACY_RECORD, self.legacy.to_legacy());
        }
    }
}
