//! JSON as Go's `encoding/json` accepts it, opened one level at a time.
//!
//! `serde_json` refuses lone surrogates, huge numbers and deep nesting, but only in values that it
//! decodes. Go refuses none of them in a value that it skips, so values stay raw until they are needed.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::de::SliceRead;
use serde_json::value::RawValue;

use super::json_object::{MAX_DEPTH, string_length};
use crate::Path;
use crate::json::Type;

/// Parsers here read bytes, so that the request's is the only one that reads `str`. The compiler then
/// inlines that one, which saves a module up to 7% of its instructions.
pub(super) fn parser_of(text: &str) -> serde_json::Deserializer<SliceRead<'_>> {
    serde_json::Deserializer::from_slice(text.as_bytes())
}

/// Why Go would not decode a text. It never quotes the text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnmarshalError(String);

impl UnmarshalError {
    /// The error for finding one type where another belongs.
    pub fn mismatch(at: &Path, expected: &str, found: Type) -> Self {
        let found = found.described();
        Self(match at.to_string().as_str() {
            "" => format!("expected {expected}, found {found}"),
            place => format!("expected {expected} at `{place}`, found {found}"),
        })
    }
}

impl From<serde_json::Error> for UnmarshalError {
    fn from(error: serde_json::Error) -> Self {
        Self(if error.is_data() { error.to_string() } else { format!("it is not one JSON value ({error})") })
    }
}

/// The text of one well-formed JSON value.
#[derive(Clone, Copy, Debug)]
pub struct RawJson<'t>(&'t str);

impl<'t> Deserialize<'t> for RawJson<'t> {
    fn deserialize<D: Deserializer<'t>>(parser: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(parser).map(|value| Self(value.get()))
    }
}

type Visit<'v, 't> = &'v mut dyn FnMut(&str, RawJson<'t>) -> Result<(), UnmarshalError>;

impl<'t> RawJson<'t> {
    /// Takes one value, with white space around it.
    pub fn parse(text: &'t str) -> Result<Self, UnmarshalError> {
        check_depth(text)?;
        Ok(serde_json::from_slice(text.as_bytes())?)
    }

    /// The value's JSON type.
    pub fn type_of(self) -> Type {
        match self.0.as_bytes().first() {
            None | Some(b'n') => Type::Null,
            Some(b't' | b'f') => Type::Bool,
            Some(b'"') => Type::Text,
            Some(b'[') => Type::List,
            Some(b'{') => Type::Object,
            Some(_) => Type::Number,
        }
    }

    /// Whether the value is `true`.
    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    /// The number, if it fits 32 bits and has no point or exponent.
    pub fn int32(self) -> Option<i32> {
        self.0.parse().ok()
    }

    /// A string as it is written, escapes and all.
    pub(super) fn between_quotes(self) -> Option<&'t str> {
        self.0.strip_prefix('"')?.strip_suffix('"')
    }

    /// The string, with U+FFFD for each lone surrogate.
    pub fn text(self) -> Option<Cow<'t, str>> {
        let inner = self.between_quotes()?;
        if !inner.bytes().any(|byte| byte == b'\\') {
            return Some(Cow::Borrowed(inner));
        }
        parser_of(self.0).deserialize_bytes(LossyText).ok().map(Cow::Owned)
    }

    /// Visits an object's members, or a list's items under the key `""`, until a visit fails.
    pub fn for_each(self, visit: Visit<'_, 't>) -> Result<(), UnmarshalError> {
        let mut parser = parser_of(self.0);
        let mut outcome = Ok(());
        let children = Children { visit, outcome: &mut outcome };
        let walked = match self.type_of() {
            Type::Object => parser.deserialize_map(children),
            Type::List => parser.deserialize_seq(children),
            _ => Ok(()),
        };
        outcome.and_then(|()| Ok(walked?))
    }
}

/// Go's limit on nesting holds in the values that it skips, too.
pub(super) fn check_depth(text: &str) -> Result<(), UnmarshalError> {
    if text.len() > 2 * MAX_DEPTH && nests_too_deep(text.as_bytes()) {
        return Err(UnmarshalError(format!("it nests more than {MAX_DEPTH} levels deep")));
    }
    Ok(())
}

fn nests_too_deep(mut rest: &[u8]) -> bool {
    let mut depth = 0_usize;
    while let Some(first) = rest.first() {
        match first {
            b'{' | b'[' if depth == MAX_DEPTH => return true,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        rest = rest.get(if *first == b'"' { string_length(rest) } else { 1 }..).unwrap_or_default();
    }
    false
}

struct Children<'v, 't> {
    visit: Visit<'v, 't>,
    outcome: &'v mut Result<(), UnmarshalError>,
}

impl<'t> Visitor<'t> for Children<'_, 't> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut items: A) -> Result<(), A::Error> {
        while self.outcome.is_ok()
            && let Some(item) = items.next_element()?
        {
            *self.outcome = (self.visit)("", item);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'t>>(self, mut members: A) -> Result<(), A::Error> {
        while self.outcome.is_ok()
            && let Some((key, value)) = members.next_entry::<RawJson, _>()?
        {
            let key = key.text().unwrap_or_default();
            *self.outcome = (self.visit)(&key, value);
        }
        Ok(())
    }
}

struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<String, E> {
        // A lone surrogate comes as three invalid bytes, of which only the first is 0xED.
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            if chunk.invalid().first() == Some(&0xED) {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::plain(r#" "é" "#, "é")]
    #[case::pair(r#""\ud83d\ude00\n""#, "😀\n")]
    #[case::lone_surrogates(r#""\ud800\ud800a\udc00""#, "\u{fffd}\u{fffd}a\u{fffd}")]
    fn strings(#[case] json: &str, #[case] expected: &str) {
        assert_eq!(RawJson::parse(json).unwrap().text().unwrap(), expected);
    }

    #[rstest]
    #[case::deepest(10_000, true)]
    #[case::too_deep(10_001, false)]
    fn nesting(#[case] depth: usize, #[case] accepted: bool) {
        let text = format!(r#"{}"[["{}"#, "[".repeat(depth), "]".repeat(depth));
        assert_eq!(RawJson::parse(&text).is_ok(), accepted);
    }
}
