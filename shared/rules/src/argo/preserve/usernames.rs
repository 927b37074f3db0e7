//! Matches a username against a pattern, in which `*` is any run of characters without `:`.

pub(super) fn matches_username(pattern: &str, username: &str) -> bool {
    let mut segments = username.split(':');
    pattern.split(':').all(|pattern| segments.next().is_some_and(|segment| matches_segment(pattern, segment)))
        && segments.next().is_none()
}

/// Taking each piece at its first occurrence leaves the most room for the rest, so nothing backtracks.
fn matches_segment(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let mut pieces = middle.split('*').filter(|piece| !piece.is_empty());
    between.and_then(|text| pieces.try_fold(text, |text, piece| Some(text.split_once(piece)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::exact("a:b", "a:b", true)]
    #[case::whole_name("a:b", "a:bc", false)]
    #[case::empty_run("a:*b*", "a:b", true)]
    #[case::star_stops_at_a_colon("a:*", "a:b:c", false)]
    #[case::fewer_segments("a:*", "a", false)]
    #[case::ends_do_not_overlap("ab*bc", "abc", false)]
    #[case::pieces_in_order("*a*b*", "xbxax", false)]
    #[case::several_pieces("*a**b*c", "bacbc", true)]
    fn usernames(#[case] pattern: &str, #[case] username: &str, #[case] expected: bool) {
        assert_eq!(matches_username(pattern, username), expected);
    }
}
