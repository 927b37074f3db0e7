//! Puts back what Argo Rollouts wrote to an Ingress, when someone else's update would undo it.

mod claims;
mod nginx;
mod options;
mod repair;
mod routes;
mod update;

pub use options::Options;

use super::ingress;
use crate::{Cluster, Findings, Lookups, Patch, Request};
use repair::Repair;
use update::{Rollouts, Update};

crate::rule::rules! {
    /// The rules of `rollout-ingress-preserve`.
    RULES:
    PRESERVED = "argo/preserved", "Warns. Names the Rollouts, and the keys or parts that were put back for them.";
}

/// With the value `false`, the way to repair an Ingress by hand.
const OPT_OUT: &str = "tidegate/preserve";

/// The updated Ingress, with what its live Rollouts own put back.
pub fn repair<'a>(
    request: &Request<'a>,
    options: &Options,
    cluster: &dyn Cluster,
    findings: &mut Findings,
) -> Option<Patch<'a>> {
    if !ingress::is_ingress(request) {
        return None;
    }
    let write = super::live_write(request, findings)?;
    let [new, old] =
        [write.new, write.old?].map(|object| ingress::Ingress::new(object, request.kind.version));
    if options.is_controller(request.username()) || new.meta.annotation(OPT_OUT) == Some("false") {
        return None;
    }
    let update = Update::new(request.name(), new, old, options)?;
    let lookups = Lookups::new(cluster, options.on_lookup_error);
    let mut rollouts = Rollouts::new(lookups, super::namespace_of(request), findings);
    let mut repair = Repair::of(write.new);
    claims::restore(&update, &mut rollouts, &mut repair);
    nginx::restore(&update, &mut rollouts, &mut repair);
    // Half a repair could leave a record without its actions, or a route without its conditions.
    if rollouts.all_answered() { repair.finish(findings) } else { None }
}
