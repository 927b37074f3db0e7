//! The third stage plays the API server: it picks the policies for each object, runs them, and
//! answers their lookups.

mod admission;
mod cluster;
mod judge;
mod knative;
mod policies;
mod store;
mod versions;

pub(crate) use admission::{Admitted, Phase, PolicyFinding};
pub(crate) use judge::{Judge, Outcome};
pub(crate) use policies::Policies;
