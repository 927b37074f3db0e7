//! The edits to an Ingress, and the one warning that sums them up.

use std::collections::BTreeSet;

use super::{OPT_OUT, PRESERVED};
use crate::argo::ANNOTATIONS;
use crate::json::Edited;
use crate::{Findings, Json, Patch, Path};

pub(super) struct Repair<'a> {
    patch: Patch<'a>,
    rollouts: BTreeSet<String>,
    changed: BTreeSet<String>,
}

impl<'a> Repair<'a> {
    pub(super) fn of(object: Json<'a>) -> Self {
        Self { patch: Patch::of(object), rollouts: BTreeSet::new(), changed: BTreeSet::new() }
    }

    /// Names a Rollout for whose sake something changes.
    pub(super) fn credit(&mut self, rollout: &str) {
        self.rollouts.insert(rollout.to_owned());
    }

    pub(super) fn set_annotation(&mut self, key: &str, text: impl Into<Edited<'a>>) {
        if self.patch.set(&ANNOTATIONS.key(key), text) {
            self.changed.insert(key.to_owned());
        }
    }

    pub(super) fn remove_annotation(&mut self, key: &str) {
        self.patch.remove(&ANNOTATIONS, key);
        self.changed.insert(key.to_owned());
    }

    /// Makes a field what it was, which may be absent.
    pub(super) fn restore_field(&mut self, parent: &Path, field: &str, old: Json<'a>) {
        if old.is_absent() {
            self.patch.remove(parent, field);
        } else {
            self.patch.set(&parent.field(field), old);
        }
        self.changed.insert(parent.field(field).to_string());
    }

    pub(super) fn prepend(&mut self, at: &Path, mut items: Vec<Edited<'a>>) {
        if let Some(list) = self.patch.list(at) {
            items.append(list);
            *list = items;
            self.changed.insert(at.to_string());
        }
    }

    pub(super) fn finish(self, findings: &mut Findings) -> Option<Patch<'a>> {
        let patch = self.patch.finish()?;
        let listed =
            |names: &BTreeSet<String>| names.iter().map(String::as_str).collect::<Vec<_>>().join("`, `");
        let in_metadata = self.changed.iter().any(|place| !place.starts_with("spec"));
        findings
            .changed(
                &PRESERVED,
                &Path::new(if in_metadata { "metadata" } else { "spec" }),
                format_args!(
                    "Rollout `{}` routes its traffic by `{}`, which this policy has set to match",
                    listed(&self.rollouts),
                    listed(&self.changed)
                ),
            )
            .help(format_args!(
                "leave these to Argo Rollouts, or set the annotation `{OPT_OUT}: \"false\"` to edit them"
            ));
        Some(patch)
    }
}
