//! The edits to an Ingress, and the one warning that sums them up.

use std::collections::BTreeSet;

use crate::argo::ANNOTATIONS;
use crate::json::Edited;
use crate::rule::rules;
use crate::{Findings, Json, Patch, Path};

rules! {
    /// An update keeps what Argo Rollouts wrote to an Ingress, or the policy puts it back.
    ///
    /// A sync from Git or a `kubectl replace` drops the weights that the controller wrote, and traffic goes
    /// astray until it next looks. This warning names the Rollouts and what was put back for them, and
    /// needs no repair. To edit those fields by hand, opt out as below.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    name: public
    /// +  annotations: {tidegate/preserve: "false"}
    ///  --- # stored
    ///  metadata:
    ///    annotations:
    ///      alb.ingress.kubernetes.io/actions.web: '{"type": "forward", "targetGroupName": "web"}'
    ///      rollouts.argoproj.io/managed-alb-annotations: |
    ///        {"web": ["alb.ingress.kubernetes.io/actions.web"]}
    ///  ---
    ///  kind: Rollout
    ///  metadata: {name: web}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    ///        trafficRouting: {alb: {ingress: public, servicePort: 80}}
    /// ```
    PRESERVED = "argo/preserved";
}

/// An Ingress that has this annotation with the value `false` is left as it was sent.
pub(super) const OPT_OUT: &str = "tidegate/preserve";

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
