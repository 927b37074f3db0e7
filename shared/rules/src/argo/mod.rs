//! Argo Rollouts: Rollouts, and the Ingresses through which they shift traffic.
//!
//! Argo Rollouts has no webhook, so a bad Rollout is stored and fails later. It shares its Ingresses
//! with their authors and with the AWS Load Balancer Controller, and each can break the others.

pub mod alb;
mod alb_key;
mod analysis;
mod canary;
mod ingress;
mod mesh;
mod model;
pub mod preserve;
pub mod record;
mod review;
pub mod routing;
mod spec;

pub use alb::policy::AlbAnnotations;
pub use analysis::policy::RolloutAnalysis;
pub use mesh::policy::RolloutMesh;
pub use preserve::policy::RolloutIngressPreserve;
pub use routing::policy::RolloutIngress;
pub use spec::policy::RolloutSpec;

use crate::Path;

const ANNOTATIONS: Path = Path::new("metadata.annotations");

/// The prefix of the AWS Load Balancer Controller's annotations, unless it is told otherwise.
pub const DEFAULT_ALB_PREFIX: &str = "alb.ingress.kubernetes.io";

/// The longest stickiness that AWS allows: seven days.
const MAX_STICKY_SECONDS: i64 = 604_800;
