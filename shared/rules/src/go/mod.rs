//! Formats of Go's standard library, read exactly as upstream's code reads them.

mod duration;
mod time;

pub use duration::parse_duration;
pub use time::{Timestamp, parse_rfc3339};
