//! Typing mistakes.

/// Whether a word is the right one, or could be it mistyped. A short word allows fewer slips.
pub(crate) fn is_slip_of(written: &str, right: &str) -> bool {
    let allowed = if right.len() < 7 { 1 } else { 2 };
    written.len().abs_diff(right.len()) <= allowed
        && strsim::osa_distance(&written.to_ascii_lowercase(), &right.to_ascii_lowercase()) <= allowed
}
