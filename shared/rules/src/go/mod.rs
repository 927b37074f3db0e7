//! Formats of Go's standard library, read exactly as upstream's code reads them.

mod duration;
mod json_object;
mod time;

pub use duration::parse_duration;
pub use json_object::decodes_as_object;
pub use time::{Timestamp, parse_rfc3339};
