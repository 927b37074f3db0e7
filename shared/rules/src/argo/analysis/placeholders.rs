//! The `{{…}}` in a text, which the controller fills in before it runs an analysis.

use std::borrow::Cow;

use crate::{Json, Path};

/// No number or duration is longer. The limit keeps many uses of one long value from multiplying it.
const MAX_FILLED_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece<'t> {
    Text(&'t str),
    /// What stands between `{{` and `}}`, without the spaces around it.
    Placeholder(&'t str),
    /// A `{{` that nothing closes.
    Unclosed,
}

impl<'t> Piece<'t> {
    /// The NAME of `{{args.NAME}}`.
    pub(super) fn argument(self) -> Option<&'t str> {
        match self {
            Self::Placeholder(tag) => {
                tag.strip_prefix("args.").filter(|name| !name.contains(char::is_control))
            }
            Self::Text(_) | Self::Unclosed => None,
        }
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text(_))
    }
}

pub(super) fn holds_placeholder(text: &str) -> bool {
    text.contains("{{")
}

pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    // The controller works on the metric's JSON, where a tab or a line break is an escape and not a space.
    let is_space = |c: char| c.is_whitespace() && !c.is_ascii_control();
    std::iter::from_fn(move || {
        let (piece, after) = match rest.strip_prefix("{{").map(|inside| inside.split_once("}}")) {
            Some(Some((tag, after))) => (Piece::Placeholder(tag.trim_matches(is_space)), after),
            Some(None) => (Piece::Unclosed, ""),
            None if rest.is_empty() => return None,
            None => {
                let (text, after) = rest.split_at_checked(rest.find("{{").unwrap_or(rest.len()))?;
                (Piece::Text(text), after)
            }
        };
        rest = after;
        Some(piece)
    })
}

/// Gives the value of an argument, or `None` if that is not known before the analysis runs.
pub(super) type Values<'v> = &'v dyn Fn(&str) -> Option<&'v str>;

/// A short text with its arguments filled in. Returns `None` if one is not known, or the text grows too long.
pub(super) fn filled_in<'t>(text: &'t str, values: Values) -> Option<Cow<'t, str>> {
    if !holds_placeholder(text) {
        return Some(text.into());
    }
    let mut filled = String::new();
    for piece in pieces(text) {
        let more = if let Piece::Text(text) = piece { text } else { values(piece.argument()?)? };
        if filled.len() + more.len() > MAX_FILLED_BYTES {
            return None;
        }
        filled.push_str(more);
    }
    Some(filled.into())
}

/// Visits each string and key below a value that holds a `{{`. The parser's limit on nesting bounds the recursion.
pub(super) fn visit_texts<'a>(value: Json<'a>, at: &Path, visit: &mut dyn FnMut(&'a str, &Path)) {
    if holds_placeholder(value.text()) {
        visit(value.text(), at);
    }
    for (index, item) in value.items().enumerate() {
        visit_texts(item, &at.index(index), visit);
    }
    for (name, member) in value.members() {
        let is_like_a_field = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_like_a_field && holds_placeholder(name) {
            visit(name, at);
        }
        visit_texts(member, &if is_like_a_field { at.field(name) } else { at.key(name) }, visit);
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Piece::{Placeholder, Text, Unclosed};
    use super::*;

    #[rstest]
    #[case::inside_braces("up{a:{{ args.a }}}", &[Text("up{a:"), Placeholder("args.a"), Text("}")])]
    #[case::right_after_a_brace("{{{args.a}}}", &[Placeholder("{args.a"), Text("}")])]
    #[case::a_line_break_is_kept("{{args.a\n}}", &[Placeholder("args.a\n")])]
    #[case::unclosed("a{{args.a}", &[Text("a"), Unclosed])]
    #[case::only_closed("a}}", &[Text("a}}")])]
    fn splitting(#[case] text: &str, #[case] expected: &[Piece]) {
        assert_eq!(pieces(text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn filling_in_stops_at_an_unknown_value_and_at_the_limit() {
        let values: Values = &|name| (name == "n").then_some("30");
        assert_eq!(filled_in("{{args.n}}s", values).as_deref(), Some("30s"));
        assert_eq!(filled_in("{{args.m}}s", values), None);
        assert!(filled_in(&"{{args.n}}".repeat(128), values).is_some());
        assert_eq!(filled_in(&"{{args.n}}".repeat(129), values), None);
    }
}
