//! Cuts JSON text into tokens.
//!
//! `serde_json` can do this, and a test holds the two to the same answers. But with it, the modules with
//! the Pod rules are over both their size limit and their instruction budget. The scanner is one loop
//! with its steps inlined, which saves a request a tenth of its instructions.

#![expect(clippy::inline_always, reason = "see above")]

use super::token::Token;

const MAX_DEPTH: usize = 127;

/// Text that is not JSON, or nests deeper than 127 levels. It never quotes the text.
#[derive(Debug, thiserror::Error)]
#[error("{fault} at byte {offset}")]
pub struct SyntaxError {
    fault: &'static str,
    offset: usize,
}

type Scanned<T> = Result<T, &'static str>;

/// The tokens of exactly one value.
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    // Manifests average a token every ten bytes or so.
    let mut scanner = Scanner { text, at: 0, tokens: Vec::with_capacity(text.len() / 8), open: Vec::new() };
    let fault = match scanner.values() {
        Ok(()) if scanner.peek().is_none() => return Ok(scanner.tokens),
        Ok(()) => "trailing characters",
        Err(_) if scanner.at >= text.len() => "EOF within a value",
        Err(fault) => fault,
    };
    Err(SyntaxError { fault, offset: scanner.at.min(text.len()) })
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    tokens: Vec<Token<'t>>,
    /// The containers that are not closed yet: where each one's token is, and its closing bracket.
    open: Vec<(usize, u8)>,
}

impl Scanner<'_> {
    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.at)?;
            if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\r' | b'\t') {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    /// Moves past this byte, if it is next.
    #[inline(always)]
    fn skip(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    fn values(&mut self) -> Scanned<()> {
        loop {
            match self.peek() {
                Some(b'"') => self.string()?,
                Some(bracket @ (b'{' | b'[')) => {
                    if self.open_container(bracket)? {
                        continue;
                    }
                }
                _ => {
                    let (token, length) =
                        word(self.text.get(self.at..).unwrap_or_default()).ok_or("expected value")?;
                    self.tokens.push(token);
                    self.at += length;
                }
            }
            if !self.reach_next_value()? {
                return Ok(());
            }
        }
    }

    /// Tells whether a value follows, which it does unless the container is empty.
    #[inline(always)]
    fn open_container(&mut self, bracket: u8) -> Scanned<bool> {
        if self.open.len() == MAX_DEPTH {
            return Err("recursion limit exceeded");
        }
        let (token, close) =
            if bracket == b'{' { (Token::Object { span: 1 }, b'}') } else { (Token::List { span: 1 }, b']') };
        let head = self.tokens.len();
        self.tokens.push(token);
        self.at += 1;
        if self.skip(close) {
            return Ok(false);
        }
        self.open.push((head, close));
        self.key_within(close).map(|()| true)
    }

    /// Closes the containers that end here, and tells whether another value follows.
    #[inline(always)]
    fn reach_next_value(&mut self) -> Scanned<bool> {
        while let Some(&(head, close)) = self.open.last() {
            if self.skip(b',') {
                return self.key_within(close).map(|()| true);
            }
            if !self.skip(close) {
                return Err("expected a comma or a closing bracket");
            }
            let end = self.tokens.len();
            if let Some(Token::List { span } | Token::Object { span }) = self.tokens.get_mut(head) {
                *span = end - head;
            }
            self.open.pop();
        }
        Ok(false)
    }

    /// Reads the key before a value, if the container is an object.
    #[inline(always)]
    fn key_within(&mut self, close: u8) -> Scanned<()> {
        if close == b']' {
            return Ok(());
        }
        if self.peek() != Some(b'"') {
            return Err("expected a key");
        }
        self.string()?;
        if self.skip(b':') { Ok(()) } else { Err("expected a colon") }
    }

    #[inline(always)]
    fn string(&mut self) -> Scanned<()> {
        let start = self.at + 1;
        let end = end_of_plain_text(self.text, start);
        if let (Some(b'"'), Some(plain)) = (self.text.as_bytes().get(end), self.text.get(start..end)) {
            self.tokens.push(Token::Text(plain));
            self.at = end + 1;
            return Ok(());
        }
        self.at = end;
        let (text, rest) = unescaped(self.text.get(start..).unwrap_or_default()).ok_or("invalid string")?;
        self.tokens.push(Token::Unescaped(text.into()));
        self.at = self.text.len() - rest.len();
        Ok(())
    }
}

/// Where the next quote, backslash or control character is, or else the end of the text. Looking at
/// eight bytes at a time saves a request 8% of its instructions.
#[inline(always)]
fn end_of_plain_text(text: &str, start: usize) -> usize {
    let mut end = start;
    let mut rest = text.as_bytes().get(start..).unwrap_or_default();
    while let Some((word, later)) = rest.split_first_chunk() {
        let word = u64::from_le_bytes(*word);
        let marks = bytes_below(word, b' ')
            | bytes_below(word ^ repeated(b'"'), 1)
            | bytes_below(word ^ repeated(b'\\'), 1);
        if marks != 0 {
            return end + marks.trailing_zeros() as usize / 8;
        }
        (end, rest) = (end + 8, later);
    }
    end + rest.iter().take_while(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')).count()
}

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Its lowest set bit is in the first byte of the word that is below the limit: only that byte's
/// subtraction borrows without the byte having its top bit set already.
const fn bytes_below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(repeated(limit)) & !word & repeated(0x80)
}

/// The content of a string whose opening quote is taken, and the text after it.
#[cold]
fn unescaped(mut rest: &str) -> Option<(String, &str)> {
    let mut text = String::new();
    loop {
        let (plain, special) = rest.split_at_checked(end_of_plain_text(rest, 0))?;
        text.push_str(plain);
        let Some(escape) = special.strip_prefix('\\') else {
            return Some((text, special.strip_prefix('"')?));
        };
        let character;
        (character, rest) = escaped_character(escape)?;
        text.push(character);
    }
}

fn escaped_character(escape: &str) -> Option<(char, &str)> {
    let (letter, rest) = escape.split_at_checked(1)?;
    let character = match letter {
        "\"" | "\\" | "/" => letter.chars().next()?,
        "b" => '\u{8}',
        "f" => '\u{c}',
        "n" => '\n',
        "r" => '\r',
        "t" => '\t',
        "u" => {
            let (first, rest) = utf16_unit(rest)?;
            if let Some(character) = char::from_u32(first.into()) {
                return Some((character, rest));
            }
            let (second, rest) = utf16_unit(rest.strip_prefix("\\u")?)?;
            return Some((char::decode_utf16([first, second]).next()?.ok()?, rest));
        }
        _ => return None,
    };
    Some((character, rest))
}

fn utf16_unit(text: &str) -> Option<(u16, &str)> {
    let (digits, rest) = text.split_at_checked(4).filter(|(digits, _)| !digits.starts_with('+'))?;
    Some((u16::from_str_radix(digits, 16).ok()?, rest))
}

/// The number, `true`, `false` or `null` that the text starts with, and its length.
fn word(text: &str) -> Option<(Token<'static>, usize)> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.');
    let word = text.get(..text.bytes().take_while(is_in_word).count())?;
    let token = match word {
        "null" => Token::Null,
        "true" => Token::Bool(true),
        "false" => Token::Bool(false),
        _ => number(word)?,
    };
    Some((token, word.len()))
}

/// Rust also parses `+1`, `01`, `1.` and `inf`, which JSON does not have.
fn number(word: &str) -> Option<Token<'static>> {
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    let ends_on_a_point =
        digits.split(|byte| *byte == b'.').skip(1).any(|fraction| !matches!(fraction, [b'0'..=b'9', ..]));
    if !matches!(digits, [b'0'..=b'9', ..]) || matches!(digits, [b'0', b'0'..=b'9', ..]) || ends_on_a_point {
        return None;
    }
    match (word.parse(), word) {
        (_, "-0") => Some(Token::Float(-0.0)),
        (Ok(number), _) => Some(Token::Int(number)),
        _ => word
            .parse()
            .map(Token::BigInt)
            .ok()
            .or_else(|| word.parse().ok().filter(|number: &f64| number.is_finite()).map(Token::Float)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::Value;

    use crate::Document;

    /// Each is right or nearly so, and a run of them often is too.
    const PIECES: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        " ",
        "\n",
        "\u{c}",
        "\"",
        "\\",
        "\"k\":",
        "\"a !é\"",
        "\"\\n\\/\\b\\f\\r\\t\\\\\\\"\"",
        "\"\\u00e9\"",
        "\"\\ud83d\\ude00\"",
        "\"\\ud83d\"",
        "\"\\ude00\\ud83d\"",
        "\"\\ud83d\\u0041\"",
        "\"\\u+123\"",
        "\"\\u00é\"",
        "\"\\x\"",
        "\"\\é\"",
        "\"\t\"",
        "\"\u{7f}\"",
        "null",
        "true",
        "false",
        "nul",
        "0",
        "1",
        "-",
        "+",
        ".",
        "e",
        "E",
        "0.1",
        "1e999",
        "inf",
        "9223372036854775808",
        "18446744073709551616",
        "0.30000000000000004",
        "é",
    ];

    fn agrees_with_serde_json(text: &str) {
        let ours = Document::parse(text).ok().map(|document| serde_json::to_value(document.root()).unwrap());
        let theirs = serde_json::from_str::<Value>(text).ok();
        assert_eq!(ours.map(|value| value.to_string()), theirs.map(|value| value.to_string()), "{text}");
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn any_text_reads_as_with_serde_json(pieces in prop::collection::vec(select(PIECES), 0..5)) {
            let text = pieces.concat();
            for (before, after) in [("", ""), ("[", "]"), ("{\"a\":", "}"), ("[1", "]"), ("[\"abcdé", "\",1234567]"), ("{", "}")] {
                agrees_with_serde_json(&[before, &text, after].concat());
            }
        }
    }

    #[test]
    fn nesting_ends_where_it_does_in_serde_json() {
        for depth in [127, 128] {
            agrees_with_serde_json(&["[".repeat(depth), "]".repeat(depth)].concat());
        }
    }
}
