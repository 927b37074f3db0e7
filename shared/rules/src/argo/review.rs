//! What `rollout-spec`, `rollout-analysis` and `rollout-mesh` share: their settings, and which writes they judge.

use std::collections::BTreeMap;

use super::model::controlling_rollout;
use crate::cluster::Resource;
use crate::collect::InsertAll;
use crate::deletion::Exempt;
use crate::kube::ObjectMeta;
use crate::settings::DENY_OR_WARN;
use crate::stored_faults::Same;
use crate::{Cluster, Findings, InvalidSettings, Json, Lookups, Request, Settings, Severity, kinds};

/// The settings, each of which says what one sort of finding does to a request.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::struct_field_names, reason = "each is named like its setting")]
pub(super) struct Severities {
    on_missing_reference: Severity,
    on_lookup_error: Severity,
    on_mismatch: Severity,
}

/// What the rules need beside the object that they judge.
pub(super) struct Context<'r, 'c> {
    /// The object's namespace. For a cluster-scoped object it means nothing.
    pub(super) namespace: &'r str,
    pub(super) lookups: &'r mut Lookups<'c>,
    pub(super) findings: &'r mut Findings,
    /// The severity of every rule that compares the object with another.
    pub(super) on_mismatch: Severity,
    on_missing_reference: Severity,
}

impl Context<'_, '_> {
    /// The severity of a reference to an absent object of this kind.
    pub(super) fn severity_of_absence(&self, resource: &'static Resource) -> Severity {
        self.lookups.severity_of_absence(resource, self.on_missing_reference)
    }
}

impl Severities {
    pub(super) fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
            on_mismatch: settings.choice(
                "onMismatch",
                DENY_OR_WARN,
                "What to do when an object disagrees with another that it refers to. `warn` suits tools that dry-run a whole commit against the old cluster state. An audit fails it either way.",
            )?,
        })
    }

    /// Runs `check` on the request's object, unless the write is exempt. The caller has checked its kind.
    ///
    /// If `check` finds an error in an update, it runs again on the stored object, and each error
    /// that both have is only a warning. Both runs share their lookups.
    pub(super) fn review<'a, 'c>(
        self,
        request: &Request<'a>,
        cluster: &'c dyn Cluster,
        findings: &mut Findings,
        mut check: impl FnMut(Json<'a>, &mut Context<'_, 'c>),
    ) {
        if Exempt::Updates.covers(request) {
            return;
        }
        let Some(write) = request.write(findings) else { return };
        let spec = write.new.get("spec");
        if !has_spec_to_judge(request)
            || write.old.is_some_and(|old| only_scales_pauses_or_restarts(spec, old.get("spec")))
        {
            return;
        }
        let Self { on_missing_reference, on_lookup_error, on_mismatch } = self;
        let on_mismatch = severity_of_mismatch(on_mismatch, request);
        let namespace = request.namespace_or_default();
        let lookups = &mut Lookups::new(cluster, on_lookup_error).following_references(on_missing_reference);
        Same::RuleAndPath.spare_stored(write.new, write.old, findings, |object, findings| {
            check(object, &mut Context { namespace, lookups, findings, on_mismatch, on_missing_reference });
        });
    }
}

/// `onMismatch: warn` is for objects that are applied together and do not see each other yet. An audit sees
/// them all as they are stored, and it discards warnings.
pub(super) fn severity_of_mismatch(on_mismatch: Severity, request: &Request) -> Severity {
    if on_mismatch != Severity::Error && request.is_audit() { Severity::Error } else { on_mismatch }
}

/// The controller makes such an Experiment from a step of the Rollout, which is where it can be repaired.
fn is_experiment_of_a_rollout(request: &Request) -> bool {
    request.is_about(&kinds::EXPERIMENT) && controlling_rollout(ObjectMeta::of(request.object)).is_some()
}

/// Autoscalers and people on call make these updates, which must get through whatever else is wrong.
fn only_scales_pauses_or_restarts(spec: Json, stored_spec: Json) -> bool {
    let replicas = spec.get("replicas");
    let has_sound_replicas = replicas.is_absent() || replicas.int().is_some_and(|count| count >= 0);
    spec.is_object()
        && (has_sound_replicas || replicas == stored_spec.get("replicas"))
        && lasting_fields(spec) == lasting_fields(stored_spec)
}

fn lasting_fields(spec: Json<'_>) -> BTreeMap<&str, Json<'_>> {
    let is_passing = |name| matches!(name, "paused" | "restartAt" | "replicas");
    spec.members().filter(|(name, value)| !is_passing(name) && value.is_present()).insert_all()
}

pub(super) fn has_spec_to_judge(request: &Request) -> bool {
    request.object.get("spec").is_present() && !is_experiment_of_a_rollout(request)
}
