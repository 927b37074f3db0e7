//! Kubewarden's side of a request: the examples, a cluster for their lookups, and the verdict.
//!
//! It has no Wasm runtime. `xtask` adds an interpreter, which is quick to build, and `e2e` adds the
//! policy server's own runtime, which is not.

pub mod example;
pub mod files;
pub mod guest;
pub mod manifests;
#[cfg(feature = "native")]
pub mod native;
pub mod programs;
pub mod response;
pub mod session;
