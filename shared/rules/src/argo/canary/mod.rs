//! The rules of a canary strategy that hold whichever routers it has. They read no other object.

pub(super) mod route_steps;
pub(super) mod services;
pub(super) mod weights;

use super::model::Canary;
use crate::Findings;

pub(super) fn check(canary: &Canary, findings: &mut Findings) {
    services::check(canary, findings);
    weights::check(canary, findings);
    route_steps::check(canary, findings);
}
