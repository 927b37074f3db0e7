//! The traffic routers other than nginx and ALB: service meshes, gateways and the Gateway API plugin.
//!
//! Each router's file decodes its own block of `trafficRouting`, so a wrong type in one leaves the others judged.

mod ambassador;
mod apisix;
mod app_mesh;
mod gateway;
mod istio;
pub(super) mod policy;
mod rollout;
mod routers;
mod scope;
mod smi;
mod steps;
mod traefik;
