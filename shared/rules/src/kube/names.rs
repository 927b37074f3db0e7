//! The syntax of Kubernetes names. All are ASCII, and lengths are in bytes.

/// The longest DNS label, label value, or name part of a label key.
pub const MAX_LABEL_BYTES: usize = 63;
/// The longest DNS subdomain.
pub const MAX_SUBDOMAIN_BYTES: usize = 253;

/// The fix for text that is not a DNS label.
pub const DNS_LABEL_HELP: &str = "use 1 to 63 of `a-z`, `0-9` and `-`, with no `-` at either end";
/// The fix for text that is not a DNS-1035 label.
pub const DNS_1035_LABEL_HELP: &str =
    "use 1 to 63 of `a-z`, `0-9` and `-`, starting with a letter and not ending in `-`";
/// The fix for text that is not a DNS subdomain.
pub const SUBDOMAIN_HELP: &str =
    "use at most 253 of `a-z`, `0-9`, `-` and `.`, with a letter or digit at both ends of each part";
/// The fix for text that is not a label value.
pub const LABEL_VALUE_HELP: &str =
    "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at both ends";
/// The fix for text that is not a qualified name.
pub const QUALIFIED_NAME_HELP: &str = "use 1 to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at \
    both ends, optionally after a DNS subdomain and `/`";

/// The fix for text that is not a port name.
pub(crate) const PORT_NAME_HELP: &str =
    "use at most 15 of `a-z`, `0-9` and `-`, with a letter, and with no `-` doubled or at either end";

/// The numbers that a port can have.
pub(crate) const PORT_NUMBERS: std::ops::RangeInclusive<i32> = 1..=65535;

/// An RFC 1123 label, such as a namespace's name.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_BYTES && is_dns_part(text.as_bytes())
}

/// An RFC 1035 label, such as a Service's name. Unlike an RFC 1123 label, it starts with a letter.
pub fn is_dns_1035_label(text: &str) -> bool {
    text.as_bytes().first().is_some_and(u8::is_ascii_lowercase) && is_dns_label(text)
}

/// An RFC 1123 subdomain, such as most objects' names. Kubernetes does not limit its parts to 63.
pub fn is_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_BYTES && text.as_bytes().split(|byte| *byte == b'.').all(is_dns_part)
}

/// A label's value, which may be empty.
pub fn is_label_value(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.len() <= MAX_LABEL_BYTES
        && [bytes.first(), bytes.last()].into_iter().flatten().all(u8::is_ascii_alphanumeric)
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}

/// A label's key: a name, optionally after a subdomain and `/`.
pub fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

/// An annotation's key, which unlike a label's may have capitals in its prefix.
pub fn is_annotation_key(text: &str) -> bool {
    is_qualified_name(text) || is_qualified_name(&text.to_ascii_lowercase())
}

/// The name of a container's port, which follows IANA's rules for service names.
pub(crate) fn is_port_name(text: &str) -> bool {
    text.len() <= 15
        && is_dns_part(text.as_bytes())
        && text.bytes().any(|byte| byte.is_ascii_lowercase())
        && !text.contains("--")
}

fn is_dns_part(bytes: &[u8]) -> bool {
    !matches!(bytes, [] | [b'-', ..] | [.., b'-'])
        && bytes.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::letter_first("web-1", true)]
    #[case::digit_first("1-web", false)]
    #[case::dash_last("web-", false)]
    #[case::empty("", false)]
    fn dns_1035_label(#[case] text: &str, #[case] expected: bool) {
        assert_eq!(is_dns_1035_label(text), expected);
    }

    #[rstest]
    #[case::longest("abcdefghij-1234", true)]
    #[case::one_longer("abcdefghij-12345", false)]
    #[case::digit_first("2nd", true)]
    #[case::only_digits("8080", false)]
    #[case::doubled_dash("a--b", false)]
    #[case::capitals("HTTP", false)]
    fn port_name(#[case] text: &str, #[case] expected: bool) {
        assert_eq!(is_port_name(text), expected);
    }

    #[rstest]
    #[case::plain("web-1", [true, true, true, true])]
    #[case::empty("", [false, false, true, false])]
    #[case::dotted("a.b", [false, true, true, true])]
    #[case::empty_part("a..b", [false, false, true, true])]
    #[case::capitals("Web_1", [false, false, true, true])]
    #[case::dash_last("web-", [false, false, false, false])]
    #[case::prefixed("example.com/Web", [false, false, false, true])]
    #[case::empty_prefix("/web", [false, false, false, false])]
    #[case::two_slashes("a/b/c", [false, false, false, false])]
    #[case::not_ascii("wéb", [false, false, false, false])]
    #[case::longest_label(&"a".repeat(63), [true, true, true, true])]
    #[case::one_longer(&"a".repeat(64), [false, true, false, false])]
    #[case::beyond_a_subdomain(&"a".repeat(254), [false, false, false, false])]
    fn dns_label_subdomain_label_value_qualified_name(#[case] text: &str, #[case] expected: [bool; 4]) {
        assert_eq!(
            [is_dns_label, is_subdomain, is_label_value, is_qualified_name].map(|is| is(text)),
            expected
        );
    }
}
