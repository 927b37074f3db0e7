//! Splits a template into tokens, and applies its trim markers.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    /// Text between actions.
    Text(&'t str),
    /// A keyword, a function, or a field with its dot.
    Word(&'t str),
    Quoted(&'t str),
    Open,
    Close,
    EndOfAction,
}

/// `None` at anything that is outside the subset.
pub(super) fn tokens(template: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = template;
    while let Some(start) = rest.as_bytes().windows(2).position(|pair| pair == b"{{") {
        let (text, action) = (rest.get(..start)?, rest.get(start + 2..)?);
        let after_marker = action.strip_prefix('-').filter(|action| action.starts_with(is_space));
        tokens.push(Token::Text(if after_marker.is_some() { text.trim_end_matches(is_space) } else { text }));
        rest = lex_action(after_marker.unwrap_or(action), &mut tokens)?;
    }
    tokens.push(Token::Text(rest));
    Some(tokens)
}

/// Returns what follows the action.
fn lex_action<'t>(mut rest: &'t str, tokens: &mut Vec<Token<'t>>) -> Option<&'t str> {
    let mut needs_space = false;
    loop {
        let is_spaced = rest.starts_with(is_space);
        rest = rest.trim_start_matches(is_space);
        let after_marker = rest.strip_prefix("-}}").filter(|_| is_spaced);
        if let Some(after) =
            after_marker.map(|text| text.trim_start_matches(is_space)).or(rest.strip_prefix("}}"))
        {
            tokens.push(Token::EndOfAction);
            return Some(after);
        }
        let (token, after) = lex_token(rest)?;
        // Go refuses operands that touch, or reads them as one chain of fields.
        let is_if_paren = token == Token::Open && tokens.last() == Some(&Token::Word("if"));
        if needs_space && !is_spaced && token != Token::Close && !is_if_paren {
            return None;
        }
        tokens.push(token);
        (rest, needs_space) = (after, token != Token::Open);
    }
}

fn lex_token(text: &str) -> Option<(Token<'_>, &str)> {
    match text.split_at_checked(1)? {
        ("(", rest) => Some((Token::Open, rest)),
        (")", rest) => Some((Token::Close, rest)),
        ("\"", rest) => {
            let (quoted, rest) = split_run(rest, |byte| !matches!(byte, b'"' | b'\\' | b'\n'))?;
            Some((Token::Quoted(quoted), rest.strip_prefix('"')?))
        }
        _ => {
            let (word, rest) = split_run(text, |byte| byte.is_ascii_alphabetic() || byte == b'.')?;
            (!word.is_empty()).then_some((Token::Word(word), rest))
        }
    }
}

fn split_run(text: &str, belongs: fn(u8) -> bool) -> Option<(&str, &str)> {
    text.split_at_checked(text.bytes().take_while(|byte| belongs(*byte)).count())
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n')
}
