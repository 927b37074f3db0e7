//! Argo Rollouts: Rollouts, and the Ingresses through which they shift traffic.
//!
//! Argo Rollouts has no webhook, so a bad Rollout is stored and fails later. It shares its Ingresses
//! with their authors and with the AWS Load Balancer Controller, and each can break the others.

pub mod alb;
mod ingress;
pub mod preserve;
pub mod record;
mod rollout;
pub mod routing;

use crate::kube::ObjectMeta;
use crate::request::Write;
use crate::{Findings, Path, Request};

const ANNOTATIONS: Path = Path::new("metadata.annotations");

/// The prefix of the AWS Load Balancer Controller's annotations, unless it is told otherwise.
pub const DEFAULT_ALB_PREFIX: &str = "alb.ingress.kubernetes.io";

/// The longest stickiness that AWS allows: seven days.
const MAX_STICKY_SECONDS: i64 = 604_800;

/// The objects of a write, unless the object only waits for its finalizers.
fn live_write<'a>(request: &Request<'a>, findings: &mut Findings) -> Option<Write<'a>> {
    request
        .write(findings)
        .filter(|write| write.old.is_none() || !ObjectMeta::of(write.new).is_being_deleted())
}

/// A file may name no namespace, and is then applied to this one.
fn namespace_of<'a>(request: &Request<'a>) -> &'a str {
    request.namespace().unwrap_or("default")
}
