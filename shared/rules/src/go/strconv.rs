//! The syntax of Go's `strconv`. For whole numbers in base 10, Rust's `str::parse` has the same.

/// As `strconv.ParseBool`.
pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// As `strconv.ParseFloat` with 64 bits. Unlike Rust, Go reads `1_000` and `0x1p4`, and refuses `1e999`.
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    if text == "nan" {
        return Some(f64::NAN);
    }
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    if matches!(unsigned, "inf" | "infinity") {
        return Some(sign * f64::INFINITY);
    }
    let number = match unsigned.strip_prefix("0x") {
        // The zero lets an underscore follow the prefix.
        Some(digits) if digits.starts_with('_') => sign * hexadecimal(&["0", digits].concat())?,
        Some(digits) => sign * hexadecimal(digits)?,
        None => without_underscores(&text, 10)?.parse().ok()?,
    };
    number.is_finite().then_some(number)
}

/// Returns `None` unless each underscore stands between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let is_between_digits = |(at, _)| {
        text.get(..at).is_some_and(|before| before.ends_with(is_digit))
            && text.get(at + 1..).is_some_and(|after| after.starts_with(is_digit))
    };
    text.match_indices('_').all(is_between_digits).then(|| text.replace('_', ""))
}

/// Reads what follows `0x`, such as `1.8p3`.
fn hexadecimal(text: &str) -> Option<f64> {
    let text = without_underscores(text, 16)?;
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let digit = |c: char| c.to_digit(16).map(f64::from);
    let whole = whole.chars().try_fold(0.0, |sum, c| Some(sum * 16.0 + digit(c)?))?;
    let fraction = fraction.chars().try_rfold(0.0, |sum, c| Some((sum + digit(c)?) / 16.0))?;
    Some((whole + fraction) * 2.0_f64.powi(exponent.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::one_letter("T", Some(true))]
    #[case::digit("0", Some(false))]
    #[case::mixed_case("tRUE", None)]
    #[case::yaml("yes", None)]
    fn booleans(#[case] text: &str, #[case] expected: Option<bool>) {
        assert_eq!(parse_bool(text), expected);
    }

    #[rstest]
    #[case::exponent("-1.5E2", Some(-150.0))]
    #[case::bare_point("+.5", Some(0.5))]
    #[case::underscore("1_000", Some(1000.0))]
    #[case::underscore_beside_the_point("1_.0", None)]
    #[case::hexadecimal("0x_1.8p3", Some(12.0))]
    #[case::hexadecimal_without_exponent("0x10", None)]
    #[case::infinity("-Inf", Some(f64::NEG_INFINITY))]
    #[case::overflow("1e999", None)]
    #[case::signed_nan("+NaN", None)]
    #[case::two_signs("+-1", None)]
    #[case::space(" 1", None)]
    #[case::empty("", None)]
    fn floats(#[case] text: &str, #[case] expected: Option<f64>) {
        assert_eq!(parse_float(text), expected);
    }
}
