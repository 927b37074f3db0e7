//! Splits a condition into the tokens of its language, Expr, as far as plain conditions use it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    Name(&'t str),
    Number,
    Text,
    UnclosedText,
    /// An operator or a bracket. Some operators are words, such as `and`.
    Sign(&'t str),
    /// An argument, with the letters and digits that touch it. It may stand for any tokens.
    Placeholder,
    /// A comment, a variable, a block or a raw string, which change the meaning of what follows.
    Unsupported,
}

pub(super) fn tokens(mut rest: &str) -> impl Iterator<Item = Token<'_>> {
    let mut is_after_dot = false;
    std::iter::from_fn(move || {
        let (token, after) = first_token(rest.trim_start(), is_after_dot)?;
        (rest, is_after_dot) = (after, matches!(token, Token::Sign("." | "?.")));
        Some(token)
    })
}

fn first_token(text: &str, is_after_dot: bool) -> Option<(Token<'_>, &str)> {
    let first = text.chars().next()?;
    let (word, after_word) = text.split_at_checked(text.find(|c| !is_in_word(c)).unwrap_or(text.len()))?;
    if let Some(inside) = after_word.strip_prefix("{{") {
        let after = inside.split_once("}}").map_or("", |(_, after)| after);
        return Some((Token::Placeholder, after.trim_start_matches(is_in_word)));
    }
    if starts_number(text) {
        return Some((Token::Number, after_number(text)));
    }
    if !word.is_empty() {
        let token = match word {
            _ if is_after_dot => Token::Name(word),
            "let" | "if" | "else" => Token::Unsupported,
            "and" | "or" | "not" | "in" | "matches" | "contains" | "startsWith" | "endsWith" => {
                Token::Sign(word)
            }
            _ => Token::Name(word),
        };
        return Some((token, after_word));
    }
    if let Some(inside) = text.strip_prefix(['"', '\'']) {
        return Some(
            after_text(inside, first).map_or((Token::UnclosedText, ""), |after| (Token::Text, after)),
        );
    }
    let length = match text.as_bytes() {
        [b'`' | b';', ..] | [b'/', b'/' | b'*', ..] | [b':', b':', ..] => {
            return Some((Token::Unsupported, ""));
        }
        [b'&' | b'!' | b'=' | b'*' | b'<' | b'>', b'&' | b'=' | b'*', ..]
        | [b'|', b'|', ..]
        | [b'?', b'?' | b'.', ..]
        | [b'.', b'.', ..] => 2,
        _ => first.len_utf8(),
    };
    text.split_at_checked(length).map(|(sign, after)| (Token::Sign(sign), after))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn starts_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

/// A unit, as in `500ms`, is left to become a token of its own. The language has none.
fn after_number(text: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit() || c == '_';
    if matches!(text.as_bytes(), [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..]) {
        return text.trim_start_matches(is_in_word);
    }
    let mut rest = text.trim_start_matches(is_digit);
    if let Some(fraction) = rest.strip_prefix('.').filter(|fraction| !fraction.starts_with('.')) {
        rest = fraction.trim_start_matches(is_digit);
    }
    match rest.strip_prefix(['e', 'E']) {
        Some(exponent) => exponent.strip_prefix(['+', '-']).unwrap_or(exponent).trim_start_matches(is_digit),
        None => rest,
    }
}

/// What follows the closing quote, if there is one on the same line.
fn after_text(inside: &str, quote: char) -> Option<&str> {
    let mut rest = inside.chars();
    loop {
        match rest.next()? {
            '\n' => return None,
            '\\' => _ = rest.next(),
            c if c == quote => return Some(rest.as_str()),
            _ => {}
        }
    }
}
