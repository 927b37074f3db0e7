//! The third stage plays the API server: it picks the policies for each object, runs them, and
//! answers their lookups.

mod absence;
mod admission;
mod alb_actions;
mod cluster;
mod holdings;
mod judge;
mod knative;
mod policies;
mod repeats;
mod store;
mod surroundings;
mod versions;

pub(crate) use admission::{Admitted, Phase};
pub(crate) use judge::{Judge, Outcome};
pub(crate) use policies::Policies;
pub(crate) use repeats::PolicyFinding;
