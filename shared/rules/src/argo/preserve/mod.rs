//! Puts back what Argo Rollouts wrote to an Ingress, when someone else's update would undo it.

mod claims;
mod nginx;
pub(super) mod policy;
mod repair;
mod routes;
mod update;
mod usernames;

#[allow(deprecated, reason = "released at this path")]
pub use crate::deprecated::argo_preserve::*;
