//! The ways in which Cluster API reads a version. No rule looks at pre-release or build parts.

use std::fmt;

/// Major, minor and patch, ordered as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    pub(super) major: u64,
    pub(super) minor: u64,
    pub(super) patch: u64,
}

impl Version {
    pub(super) const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self { major, minor, patch }
    }

    /// Exactly `X.Y.Z`.
    pub(super) fn plain(text: &str) -> Option<Self> {
        Self::strict(text).filter(|_| !text.contains(['-', '+']))
    }

    /// SemVer 2.0, where a number in the pre-release part must also fit 64 bits.
    pub(super) fn strict(text: &str) -> Option<Self> {
        let semver::Version { major, minor, patch, pre, .. } = semver::Version::parse(text).ok()?;
        let fits =
            |part: &str| !part.bytes().all(|byte| byte.is_ascii_digit()) || part.parse::<u64>().is_ok();
        (pre.is_empty() || pre.split('.').all(fits)).then_some(Self { major, minor, patch })
    }

    /// [`Self::strict`], forgiving white space, a `v`, leading zeros and missing numbers.
    pub(super) fn tolerant(text: &str) -> Option<Self> {
        let text = without_v(text.trim());
        Self::strict(text).or_else(|| Self::strict(&normalized(text)?))
    }

    /// Three numbers and any suffix, after an optional `v`. It is how v1.2 reads versions.
    pub(super) fn by_pattern(text: &str) -> Option<Self> {
        let [major, minor, patch] = pattern_numbers(text)?.map(|digits| digits.parse().ok());
        Some(Self::new(major?, minor?, patch?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

/// Whether the text has the form of [`Version::by_pattern`], however large its numbers.
pub(super) fn matches_pattern(text: &str) -> bool {
    pattern_numbers(text).is_some()
}

pub(super) fn without_v(text: &str) -> &str {
    text.strip_prefix('v').unwrap_or(text)
}

/// The text with three numbers and no leading zeros. Returns `None` if a suffix follows fewer than three.
fn normalized(text: &str) -> Option<String> {
    let mut pieces = text.splitn(3, '.');
    let (major, minor, patch) = (pieces.next()?, pieces.next(), pieces.next());
    if patch.is_none() && minor.unwrap_or(major).contains(['-', '+']) {
        return None;
    }
    Some([major, minor.unwrap_or("0"), patch.unwrap_or("0")].map(without_leading_zeros).join("."))
}

fn without_leading_zeros(piece: &str) -> String {
    if piece.len() <= 1 {
        return piece.to_owned();
    }
    let rest = piece.trim_start_matches('0');
    let zero = if rest.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    [zero, rest].concat()
}

fn pattern_numbers(text: &str) -> Option<[&str; 3]> {
    let (major, rest) = split_number(without_v(text))?;
    let (minor, rest) = split_number(rest.strip_prefix('.')?)?;
    let (patch, suffix) = split_number(rest.strip_prefix('.')?)?;
    let is_suffix = suffix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+".contains(&byte));
    is_suffix.then_some([major, minor, patch])
}

/// A zero ends a number that it starts, so `03` is 0 with a suffix.
fn split_number(text: &str) -> Option<(&str, &str)> {
    let length = if text.starts_with('0') { 1 } else { text.bytes().take_while(u8::is_ascii_digit).count() };
    text.split_at_checked(length).filter(|_| length > 0)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// Each row gives the strict, tolerant and pattern readings.
    #[rstest]
    #[case::pre_release("1.11.3-eks.1", ["1.11.3", "1.11.3", "1.11.3"])]
    #[case::build("1.11.3+vmware.01", ["1.11.3", "1.11.3", "1.11.3"])]
    #[case::with_v("v1.11.3", ["no", "1.11.3", "1.11.3"])]
    #[case::two_vs("vv1.11.3", ["no", "no", "no"])]
    #[case::white_space(" v1.11.3\n", ["no", "1.11.3", "no"])]
    #[case::no_patch("1.11", ["no", "1.11.0", "no"])]
    #[case::no_minor("1", ["no", "1.0.0", "no"])]
    #[case::leading_zeros("01.011.3", ["no", "1.11.3", "no"])]
    #[case::zero_before_patch("1.11.03", ["no", "1.11.3", "1.11.0"])]
    #[case::suffix_for_patch("1.11.-rc", ["no", "1.11.0", "no"])]
    #[case::empty_patch("1.11.", ["no", "no", "no"])]
    #[case::underscore("1.11.3_x.1", ["no", "no", "1.11.3"])]
    #[case::zero_in_pre_release("1.11.3-rc.01", ["no", "no", "1.11.3"])]
    #[case::four_numbers("1.11.3.4", ["no", "no", "1.11.3"])]
    #[case::joined_suffix("1.11.3rc1", ["no", "no", "1.11.3"])]
    #[case::short_with_suffix("1.11-rc", ["no", "no", "no"])]
    #[case::short_with_dotted_suffix("1.11-rc.1", ["no", "no", "no"])]
    #[case::largest_pre_release("1.0.0-18446744073709551615", ["1.0.0", "1.0.0", "1.0.0"])]
    #[case::pre_release_overflows("1.0.0-18446744073709551616", ["no", "no", "1.0.0"])]
    #[case::patch_overflows("1.0.18446744073709551616", ["no", "no", "no"])]
    #[case::word("latest", ["no", "no", "no"])]
    #[case::empty("", ["no", "no", "no"])]
    fn readings(#[case] text: &str, #[case] expected: [&str; 3]) {
        let readings = [Version::strict(text), Version::tolerant(text), Version::by_pattern(text)];
        assert_eq!(readings.map(|read| read.map_or("no".into(), |version| version.to_string())), expected);
    }

    #[rstest]
    #[case::plain("1.14.7", true)]
    #[case::with_v("v1.14.7", false)]
    #[case::suffix("1.14.7-rc", false)]
    #[case::leading_zero("1.14.07", false)]
    fn plain(#[case] text: &str, #[case] expected: bool) {
        assert_eq!(Version::plain(text).is_some(), expected);
    }
}
