//! The rules of a canary strategy that hold whichever routers it has. They read no other object.

pub(super) mod route_steps;
pub(super) mod services;
pub(super) mod weights;

use super::model::Canary;
use crate::Findings;

/// For a canary with nginx or ALB.
pub(super) fn check(canary: &Canary, findings: &mut Findings) {
    services::check_both_are_named(canary, findings);
    check_without_ingresses(canary, true, findings);
}

/// For any other canary, whose routers `rollout-mesh` asks for the Services that they need.
///
/// `has_routing` says whether `trafficRouting` is written, even as `{}`.
pub(super) fn check_without_ingresses(canary: &Canary, has_routing: bool, findings: &mut Findings) {
    services::check(canary, has_routing, findings);
    weights::check(canary, findings);
    route_steps::check(canary, has_routing, findings);
}
