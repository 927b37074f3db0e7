//! What an update would undo, and the Rollouts that may mind.

use std::collections::BTreeMap;

use super::Options;
use crate::argo::ingress::Ingress;
use crate::argo::record::{LEGACY_RECORD, RECORD};
use crate::argo::rollout::{ROLLOUT, Rollout, controlling_rollout};
use crate::lookups::Reference;
use crate::{Findings, Lookups, Path};

pub(super) struct Update<'a, 'o> {
    pub(super) name: &'a str,
    pub(super) new: Ingress<'a>,
    pub(super) old: Ingress<'a>,
    pub(super) options: &'o Options,
    /// The old text of each annotation that is gone or changed, if annotations are put back.
    pub(super) lost: BTreeMap<&'a str, &'a str>,
    /// Whether the spec is put back, and has changed.
    pub(super) spec_changed: bool,
}

impl<'a, 'o> Update<'a, 'o> {
    /// `None` for an Ingress that no Rollout has written to, as most are.
    pub(super) fn new(
        name: &'a str,
        new: Ingress<'a>,
        old: Ingress<'a>,
        options: &'o Options,
    ) -> Option<Self> {
        let has_record = [RECORD, LEGACY_RECORD].iter().any(|key| old.meta.annotation(key).is_some());
        (has_record || controlling_rollout(old.meta).is_some()).then(|| Self {
            name,
            new,
            old,
            options,
            lost: if options.parts.annotations { lost_annotations(new, old) } else { BTreeMap::new() },
            spec_changed: options.parts.spec && new.spec != old.spec,
        })
    }
}

fn lost_annotations<'a>(new: Ingress, old: Ingress<'a>) -> BTreeMap<&'a str, &'a str> {
    let sent = new.meta.annotations().text_map();
    let stored = old.meta.annotations().members().map(|(key, value)| (key, value.text()));
    let mut lost = BTreeMap::new();
    lost.extend(stored.filter(|(key, text)| sent.get(key) != Some(text)));
    lost
}

/// The Rollouts of the request's namespace.
pub(super) struct Rollouts<'c> {
    lookups: Lookups<'c>,
    namespace: &'c str,
    findings: &'c mut Findings,
    all_answered: bool,
}

impl<'c> Rollouts<'c> {
    pub(super) fn new(lookups: Lookups<'c>, namespace: &'c str, findings: &'c mut Findings) -> Self {
        Self { lookups, namespace, findings, all_answered: true }
    }

    /// The Rollout that the field `at` names, unless it is gone or going.
    pub(super) fn get(&mut self, name: &str, at: &Path) -> Option<Rollout<'c>> {
        let answer = self.lookups.get(&ROLLOUT, self.namespace, name, at, self.findings);
        self.all_answered &= !matches!(answer, Reference::Unknown);
        answer.found().map(Rollout::new).filter(|rollout| !rollout.meta.is_being_deleted())
    }

    pub(super) fn all_answered(&self) -> bool {
        self.all_answered
    }
}
