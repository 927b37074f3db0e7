//! Formats of Go's standard library, read exactly as upstream's code reads them.

mod duration;

pub use duration::parse_duration;
