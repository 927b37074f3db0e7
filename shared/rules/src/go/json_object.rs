//! Whether Go's `encoding/json` decodes bytes into a `map[string]any`.

use serde::de::IgnoredAny;

pub(super) const MAX_DEPTH: usize = 10_000;

/// One JSON object or `null`. Go takes invalid UTF-8 and lone surrogates in strings, but refuses a
/// number beyond a 64-bit float and nesting deeper than 10,000.
pub fn decodes_as_object(bytes: &[u8]) -> bool {
    // Skipping a value checks its syntax without recursion, and decodes neither strings nor numbers.
    matches!(bytes.trim_ascii_start(), [b'{' | b'n', ..])
        && serde_json::from_slice::<IgnoredAny>(bytes).is_ok()
        && is_within_limits(bytes)
}

fn is_within_limits(mut rest: &[u8]) -> bool {
    let mut depth = 0_usize;
    while let Some(first) = rest.first() {
        let length = match first {
            b'"' => string_length(rest),
            b'0'..=b'9' => rest.iter().take_while(|byte| b"0123456789+-.eE".contains(byte)).count(),
            _ => 1,
        };
        let (token, after) = rest.split_at_checked(length).unwrap_or_default();
        match first {
            b'{' | b'[' if depth == MAX_DEPTH => return false,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'0'..=b'9' if serde_json::from_slice::<f64>(token).is_err() => return false,
            _ => {}
        }
        rest = after;
    }
    true
}

/// The length of the string at the front, with both its quotes.
pub(super) fn string_length(bytes: &[u8]) -> usize {
    let mut escaped = true;
    let closing = bytes.iter().position(|byte| {
        let closes = *byte == b'"' && !escaped;
        escaped = *byte == b'\\' && !escaped;
        closes
    });
    closing.map_or(bytes.len(), |index| index + 1)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn nested(depth: usize) -> Vec<u8> {
        format!(r#"{{"a":{}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1)).into()
    }

    #[rstest]
    #[case::object(b" {\"a\": [1, -2.5e3, true], \"a\": null}\n", true)]
    #[case::null(b"null", true)]
    #[case::odd_strings(b"{\"\xff\": \"\\ud800 \\\" 1e999 \\\\\"}", true)]
    #[case::underflow(br#"{"a": 1e-999}"#, true)]
    #[case::deepest(&nested(10_000), true)]
    #[case::too_deep(&nested(10_001), false)]
    #[case::overflow(br#"{"\\": -1e999}"#, false)]
    #[case::empty(b"", false)]
    #[case::list(b"[]", false)]
    #[case::byte_order_mark(b"\xef\xbb\xbf{}", false)]
    #[case::trailing_text(b"{} x", false)]
    fn decoding(#[case] bytes: &[u8], #[case] expected: bool) {
        assert_eq!(decodes_as_object(bytes), expected);
    }
}
