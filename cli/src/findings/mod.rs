//! The fourth stage: places each finding in its source, and decides whether it counts. It does not
//! if it is waived.

mod levels;
mod mistyped_keys;
mod placed;
mod waivers;

pub(crate) use placed::{CheckedObject, PlacedFinding};
pub(crate) use waivers::Waivers;
