//! What the check of each router works with, and how it finds the objects that the router names.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::rollout::Rollout;
use crate::argo::review::Context;
use crate::cluster::Resource;
use crate::finding::Draft;
use crate::json::Directory;
use crate::kinds::KnownKind;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, Json, Path, Rule};

rules! {
    /// Each router names the objects through which it shifts traffic.
    ///
    /// The controller creates none of them but SMI's TrafficSplit. Without a name it marks the Rollout as
    /// invalid, fails on every weight or, for APISIX and App Mesh, crashes. Istio takes either one
    /// VirtualService or a list of them.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        ambassador: {mappings: []}
    /// +        ambassador: {mappings: [front]}
    /// ```
    pub(super) ROUTER_FIELDS = "argo/router-fields";

    /// Each object that a mesh or gateway router names exists.
    ///
    /// The Rollout cannot shift traffic until it does. `onMissingReference` decides, and by default this is a
    /// warning, because objects that are applied together arrive in any order.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        istio: {virtualService: {name: frontend}}
    /// +        istio: {virtualService: {name: front}}
    ///  ---
    ///  kind: VirtualService
    ///  metadata: {name: front}
    /// ```
    OBJECT_EXISTS = "argo/router-object-exists";
}

/// One kind in each version that a cluster or a file may have it in, in the order in which they are tried.
pub(super) type Versions = &'static [Resource];

/// A kind in its current version and the two before it.
pub(super) const fn three_versions(kind: &KnownKind, fields: &'static [&'static str]) -> [Resource; 3] {
    [kind.reading(fields), kind.reading_older(0, fields), kind.reading_older(1, fields)]
}

/// An object that a router names.
#[derive(Clone, Copy)]
pub(super) struct Target<'n> {
    pub(super) versions: Versions,
    /// Empty for the Rollout's own.
    pub(super) namespace: &'n str,
    pub(super) name: &'n str,
}

impl<'n> Target<'n> {
    pub(super) fn beside_rollout(versions: Versions, name: &'n str) -> Self {
        Self { versions, namespace: "", name }
    }

    fn kind(self) -> &'static str {
        self.versions.first().map_or("", |resource| resource.kind)
    }
}

/// It displays as "the Mapping `front`".
impl Display for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} `{}`", self.kind(), self.name)
    }
}

pub(super) struct Scope<'s, 'r, 'c> {
    pub(super) rollout: &'s Rollout<'s>,
    context: &'s mut Context<'r, 'c>,
    followed: usize,
}

impl<'s, 'r, 'c> Scope<'s, 'r, 'c> {
    pub(super) fn new(rollout: &'s Rollout<'s>, context: &'s mut Context<'r, 'c>) -> Self {
        Self { rollout, context, followed: 0 }
    }

    pub(super) fn findings(&mut self) -> &mut Findings {
        self.context.findings
    }

    /// Starts a finding that the Rollout disagrees with another object, which `onMismatch` can soften.
    pub(super) fn mismatch<'f, M: Display>(
        &'f mut self,
        rule: &'static Rule,
        at: &'f Path<'f>,
        message: M,
    ) -> Draft<'f, M> {
        self.context.findings.invalid(rule, at, message).severity(self.context.on_mismatch)
    }

    /// Gets an object that has to exist. Returns `None` if there is none to judge; a finding already says so.
    pub(super) fn require(&mut self, target: Target, at: &Path) -> Option<Json<'c>> {
        self.require_or(target, at, "create it, or correct the name")
    }

    /// As [`Self::require`], with the fix to offer if the object does not exist.
    pub(super) fn require_or(&mut self, target: Target, at: &Path, help: &str) -> Option<Json<'c>> {
        if target.name.is_empty() {
            self.findings()
                .required(&ROUTER_FIELDS, at, format_args!("the {} has no name here", target.kind()))
                .help("name it");
            return None;
        }
        let answer = self.get(target, at);
        if answer == Reference::Absent {
            let severities =
                target.versions.iter().map(|resource| self.context.severity_of_absence(resource));
            // Files that hold the kind in one API group are expected to hold this object too.
            let gravest = severities.min();
            let namespace = self.namespace_of(target);
            self.findings()
                .not_found(&OBJECT_EXISTS, at, format_args!("{target} is not in the namespace `{namespace}`"))
                .severity(gravest)
                .help(help);
        }
        answer.found()
    }

    /// Gets an object in the first version that has it.
    pub(super) fn get(&mut self, target: Target, at: &Path) -> Reference<'c> {
        if !self.may_follow_another(at) {
            return Reference::Unknown;
        }
        let namespace = self.namespace_of(target);
        let Context { lookups, findings, .. } = &mut *self.context;
        let mut answers = target
            .versions
            .iter()
            .map(|resource| lookups.get(resource, namespace, target.name, at, findings));
        answers.find(|answer| *answer != Reference::Absent).unwrap_or(Reference::Absent)
    }

    /// The directory of a list in an object that was found, where it will serve other Rollouts too.
    /// Each kind has only one such list.
    pub(super) fn directory(&self, object: Json, make: impl FnOnce() -> Directory) -> Option<Arc<Directory>> {
        Some(self.context.lookups.memo_of(object)?.get_or_make(make))
    }

    fn namespace_of<'n>(&self, target: Target<'n>) -> &'n str
    where
        'r: 'n,
    {
        if target.namespace.is_empty() { self.context.namespace } else { target.namespace }
    }

    /// A repeated name costs no lookup, but its object is read again, so references have their own limit.
    fn may_follow_another(&mut self, at: &Path) -> bool {
        self.followed += 1;
        let is_within_limit = self.followed <= self.context.lookups.limit();
        if !is_within_limit {
            self.context.lookups.run_out(at, self.context.findings);
        }
        is_within_limit
    }
}
