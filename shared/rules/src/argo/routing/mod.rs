//! Whether a Rollout can shift traffic through its nginx and ALB Ingresses.

mod alb;
mod context;
mod derived_names;
mod ingress_facts;
mod ingresses;
mod mode;
pub(super) mod policy;
mod references;
mod rivals;

pub use mode::IngressApi;

#[allow(deprecated, reason = "released at this path")]
pub use crate::deprecated::argo_routing::*;
