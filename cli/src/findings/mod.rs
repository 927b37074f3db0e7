//! The fourth stage: places each finding in its source, and decides whether it counts. It does not
//! if it rests on a value that is filled in later, or if it is waived.

mod mistyped_keys;
mod placed;
mod unresolved;
mod waivers;

pub(crate) use placed::{CheckedObject, PlacedFinding};
pub(crate) use waivers::Waivers;
