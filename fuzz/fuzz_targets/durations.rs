//! Go's durations and times.

#![no_main]

use tidegate_rules::go::{parse_duration, parse_rfc3339};

libfuzzer_sys::fuzz_target!(|text: &str| {
    parse_rfc3339(text);
    if let Some(nanoseconds) = parse_duration(text) {
        assert_eq!(parse_duration(&format!("{nanoseconds}ns")), Some(nanoseconds));
    }
});
