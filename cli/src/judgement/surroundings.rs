//! All that the objects of one group can look up, and how much of a cluster that can be expected to be.

use tidegate_rules::cluster::{Coverage, Resource};

use super::alb_actions::AlbActions;
use super::knative::{CERTIFICATE, CONFIGURATION, History, REVISION};
use super::store::Store;
use crate::objects::Object;

pub(super) struct Surroundings<'a> {
    /// An earlier store hides a later one.
    pub(super) stores: &'a [&'a dyn Store],
    /// What `--context` holds, if it was given.
    pub(super) context: Option<&'a dyn Store>,
    pub(super) history: &'a History<'a>,
    /// Those of the group's Rollouts, and those of the context's.
    pub(super) alb_actions: [&'a AlbActions; 2],
}

impl Surroundings<'_> {
    pub(super) fn coverage(&self, resource: &Resource, asker: &Object) -> Coverage {
        let holds = |resource| self.stores.iter().any(|store| store.holds_near(resource, asker));
        // Certificates are issued after the merge, so a context without any is not taken to deny them.
        let is_spoken_for =
            |context: &dyn Store| !is_same_kind(resource, &CERTIFICATE) || context.holds(resource);
        if self.context.is_some_and(is_spoken_for) {
            Coverage::Complete
        } else if holds(resource) || (is_same_kind(resource, &REVISION) && holds(&CONFIGURATION)) {
            // Every Configuration has a Revision, whether or not its name is known.
            Coverage::Partial
        } else {
            Coverage::Elsewhere
        }
    }

    pub(super) fn may_exist_unseen(&self, resource: &Resource, name: &str, asker: &Object) -> bool {
        is_same_kind(resource, &REVISION)
            && !self.context.is_some_and(|context| context.holds(resource))
            && self.history.may_hold(name, asker)
    }
}

fn is_same_kind(one: &Resource, other: &Resource) -> bool {
    (one.api_version, one.kind) == (other.api_version, other.kind)
}
