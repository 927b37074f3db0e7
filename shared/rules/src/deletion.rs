//! The one exemption for an object that is being deleted.
//!
//! Such an object goes only once its finalizers are removed, and that is an update. A fault that is
//! already stored must never block it.

use crate::Request;
use crate::kube::ObjectMeta;

/// Which writes of such an object a policy lets through unjudged. It follows the add-on's own code.
#[derive(Clone, Copy)]
pub(crate) enum Exempt<'f> {
    /// Every write, and the audit too.
    Writes,
    /// Every update. An audit still judges the object.
    Updates,
    /// An update for which this finds the spec unchanged.
    UpdatesKeeping(&'f dyn Fn() -> bool),
}

impl Exempt<'_> {
    /// Whether the request is for an object that is being deleted, and is let through.
    pub(crate) fn covers(self, request: &Request) -> bool {
        let is_being_deleted = |object| ObjectMeta::of(object).is_being_deleted();
        match self {
            Self::Writes => is_being_deleted(request.object),
            Self::Updates => request.stored_object().is_some() && is_being_deleted(request.object),
            Self::UpdatesKeeping(is_unchanged) => {
                request.stored_object().is_some_and(is_being_deleted) && is_unchanged()
            }
        }
    }
}
