//! What an update would undo, and the Rollouts that may mind.

use std::collections::BTreeMap;

use crate::argo::model::{ROLLOUT, Rollout, controlling_rollout};
use crate::argo::record::{LEGACY_RECORD, RECORD};
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::{Findings, Json, Lookups, Path, Request};

/// Which parts of an Ingress are put back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parts {
    pub(super) annotations: bool,
    pub(super) labels: bool,
    pub(super) spec: bool,
}

pub(super) struct Update<'a> {
    pub(super) name: &'a str,
    /// The version of the Ingress API that the request is in.
    pub(super) version: &'a str,
    pub(super) new: Side<'a>,
    pub(super) old: Side<'a>,
    pub(super) parts: Parts,
    /// The old text of each annotation that is gone or changed, if annotations are put back.
    pub(super) lost: BTreeMap<&'a str, &'a str>,
    /// Whether the spec is put back, and has changed.
    pub(super) spec_changed: bool,
}

/// The Ingress before or after the update. It stays JSON, since its pieces are put back as they were written.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) object: Json<'a>,
    pub(super) meta: ObjectMeta<'a>,
    pub(super) spec: Json<'a>,
}

impl<'a> Update<'a> {
    /// Returns `None` for an Ingress that no Rollout has written to, as most are.
    pub(super) fn new(request: &Request<'a>, new: Json<'a>, old: Json<'a>, parts: Parts) -> Option<Self> {
        let [new, old] =
            [new, old].map(|object| Side { object, meta: ObjectMeta::of(object), spec: object.get("spec") });
        let has_record = [RECORD, LEGACY_RECORD].iter().any(|key| old.meta.annotation(key).is_some());
        (has_record || controlling_rollout(old.meta).is_some()).then(|| Self {
            name: request.name(),
            version: request.kind.version,
            new,
            old,
            parts,
            lost: if parts.annotations { lost_annotations(new.meta, old.meta) } else { BTreeMap::new() },
            spec_changed: parts.spec && new.spec != old.spec,
        })
    }
}

fn lost_annotations<'a>(new: ObjectMeta, old: ObjectMeta<'a>) -> BTreeMap<&'a str, &'a str> {
    let sent = new.annotations().text_map();
    let stored = old.annotations().members().map(|(key, value)| (key, value.text()));
    stored.filter(|(key, text)| sent.get(key) != Some(text)).collect()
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
        answer.found().map(Rollout::stored).filter(|rollout| !rollout.meta.is_being_deleted())
    }

    pub(super) fn all_answered(&self) -> bool {
        self.all_answered
    }
}
