//! Whether an analysis can run: each template by itself, and each use of templates by a Rollout or an Experiment.
//!
//! The values of arguments and the fields of providers may be secrets, so no message here quotes one.

mod model;
mod placeholders;
pub(super) mod policy;
mod schedule;
mod template;
mod uses;
