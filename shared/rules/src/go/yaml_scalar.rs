//! What `sigs.k8s.io/yaml` makes of an unquoted scalar where a string belongs.
//!
//! It reads the scalar as YAML 1.1 and prints the result, so `yes` becomes `true` and `1.10` becomes `1.1`.

/// A 32-bit float keeps this many digits, and Go prints them without an exponent.
const MAX_FLOAT_DIGITS: usize = 6;
/// Any whole number this long fits 64 bits.
const MAX_INT_DIGITS: usize = 18;

/// The string that Go gets. `None` for a number in any but the plainest forms, such as `010` or `1e3`.
pub fn yaml_scalar_as_text(scalar: &str) -> Option<&str> {
    match scalar {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "True" | "TRUE" => Some("true"),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "False" | "FALSE" => Some("false"),
        _ if is_number(scalar) => plain_number(scalar),
        _ => Some(scalar),
    }
}

fn is_number(scalar: &str) -> bool {
    let bytes: Vec<u8> =
        scalar.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase()).collect();
    match unsigned(&bytes) {
        _ if scalar.starts_with('_') => false,
        [b'0', b'x', digits @ ..] => !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit),
        [b'0', b'o', digits @ ..] => are_digits(digits, b'7'),
        [b'0', b'b', digits @ ..] => are_digits(digits, b'1'),
        decimal => is_decimal(decimal),
    }
}

fn is_decimal(bytes: &[u8]) -> bool {
    let mut parts = bytes.splitn(2, |byte| *byte == b'e');
    let mantissa = parts.next().unwrap_or_default();
    mantissa.iter().any(u8::is_ascii_digit)
        && mantissa.splitn(2, |byte| *byte == b'.').flatten().all(u8::is_ascii_digit)
        && parts.all(|exponent| are_digits(unsigned(exponent), b'9'))
}

fn plain_number(number: &str) -> Option<&str> {
    let mut parts = number.as_bytes().splitn(2, |byte| *byte == b'.');
    let whole = parts.next().filter(|whole| are_digits(whole, b'9') && !matches!(whole, [b'0', _, ..]))?;
    let Some(fraction) = parts.next() else { return (whole.len() <= MAX_INT_DIGITS).then_some(number) };
    let is_short = whole.len() + fraction.len() <= MAX_FLOAT_DIGITS && !number.starts_with("0.0000");
    (is_short && are_digits(fraction, b'9')).then(|| number.trim_end_matches('0').trim_end_matches('.'))
}

fn unsigned(bytes: &[u8]) -> &[u8] {
    if let [b'+' | b'-', rest @ ..] = bytes { rest } else { bytes }
}

fn are_digits(bytes: &[u8], highest: u8) -> bool {
    !bytes.is_empty() && bytes.iter().all(|byte| (b'0'..=highest).contains(byte))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::country_code("no", Some("false"))]
    #[case::mixed_case("yEs", Some("yEs"))]
    #[case::whole("100", Some("100"))]
    #[case::trailing_zero("1.10", Some("1.1"))]
    #[case::whole_float("10.0", Some("10"))]
    #[case::version("1.2.3", Some("1.2.3"))]
    #[case::date("2024-05-01", Some("2024-05-01"))]
    #[case::hash("1e5f", Some("1e5f"))]
    #[case::octal("010", None)]
    #[case::hexadecimal("0x1F", None)]
    #[case::exponent("1e3", None)]
    #[case::underscore("1_000", None)]
    #[case::rounded("1.23456789", None)]
    fn scalars(#[case] scalar: &str, #[case] expected: Option<&str>) {
        assert_eq!(yaml_scalar_as_text(scalar), expected);
    }
}
