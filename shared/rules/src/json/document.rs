//! Parses JSON text into the tokens that a [`Json`] reads.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::Json;

/// Manifests average a token every ten bytes or so; starting near that spares most regrowth.
const BYTES_PER_TOKEN: usize = 8;

/// A scalar, a key, or the head of a container. A container's `span` counts it and all within it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'t> {
    Null,
    Bool(bool),
    Int(i64),
    BigInt(u64),
    Float(f64),
    Text(&'t str),
    Unescaped(Box<str>),
    List { span: usize },
    Object { span: usize },
}

impl Token<'_> {
    pub(super) fn span(&self) -> usize {
        match self {
            Self::List { span } | Self::Object { span } => *span,
            _ => 1,
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Unescaped(text) => Some(text),
            _ => None,
        }
    }
}

/// Text that is not JSON, or nests deeper than 127 levels. It never quotes the text.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SyntaxError(serde_json::Error);

/// Parsed JSON that borrows its strings from the text.
#[derive(Debug)]
pub struct Document<'t>(Vec<Token<'t>>);

impl<'t> Document<'t> {
    /// Parses exactly one JSON value.
    pub fn parse(text: &'t str) -> Result<Self, SyntaxError> {
        let mut tokens = Vec::with_capacity(text.len() / BYTES_PER_TOKEN);
        let mut parser = serde_json::Deserializer::from_str(text);
        Append(&mut tokens).deserialize(&mut parser).and_then(|()| parser.end()).map_err(SyntaxError)?;
        Ok(Self(tokens))
    }

    /// The whole value.
    pub fn root(&self) -> Json<'_> {
        Json(&self.0)
    }
}

/// Appends the tokens of the next value.
struct Append<'v, 't>(&'v mut Vec<Token<'t>>);

impl<'t> Append<'_, 't> {
    #[expect(clippy::unnecessary_wraps, reason = "it is the body of each visitor method")]
    fn token<E>(self, token: Token<'t>) -> Result<(), E> {
        self.0.push(token);
        Ok(())
    }

    fn close(self, head: usize) {
        let end = self.0.len();
        if let Some(Token::List { span } | Token::Object { span }) = self.0.get_mut(head) {
            *span = end - head;
        }
    }
}

impl<'t> DeserializeSeed<'t> for Append<'_, 't> {
    type Value = ();

    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for Append<'_, 't> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.token(Token::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.token(Token::Bool(value))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.token(Token::Int(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.token(i64::try_from(number).map_or(Token::BigInt(number), Token::Int))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.token(Token::Float(number))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'t str) -> Result<(), E> {
        self.token(Token::Text(text))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.token(Token::Unescaped(text.into()))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut items: A) -> Result<(), A::Error> {
        let head = self.0.len();
        self.0.push(Token::List { span: 1 });
        while items.next_element_seed(Append(self.0))?.is_some() {}
        self.close(head);
        Ok(())
    }

    fn visit_map<A: MapAccess<'t>>(self, mut members: A) -> Result<(), A::Error> {
        let head = self.0.len();
        self.0.push(Token::Object { span: 1 });
        while members.next_key_seed(Append(self.0))?.is_some() {
            members.next_value_seed(Append(self.0))?;
        }
        self.close(head);
        Ok(())
    }
}
