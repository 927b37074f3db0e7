//! The fields of a Rollout that rules read.
//!
//! The controller re-encodes a Rollout before it looks at it, so `""` and `[]` mean that a field is unset.

mod canary;
mod rollout;
mod steps;
mod traffic_routing;

pub(super) use canary::{CANARY, Canary, PingPong};
pub(super) use rollout::{CANARY_SUFFIX, ROLLOUT, Rollout, controlling_rollout, routes_through_ingresses};
pub(super) use steps::{Experiment, HeaderRoute, STEPS, StringMatch};
pub(super) use traffic_routing::{ALB, Alb, NGINX, ROUTING, Router, RouterFields, TrafficRouting};
