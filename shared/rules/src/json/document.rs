//! Owns the tokens that a [`Json`] reads.

use super::Json;
use super::scan::{self, SyntaxError};
use super::token::Token;

/// Parsed JSON that borrows its strings from the text.
#[derive(Debug)]
pub struct Document<'t>(pub(super) Vec<Token<'t>>);

impl<'t> Document<'t> {
    /// Parses exactly one JSON value.
    pub fn parse(text: &'t str) -> Result<Self, SyntaxError> {
        scan::tokens(text).map(Self)
    }

    /// The whole value.
    pub fn root(&self) -> Json<'_> {
        Json(&self.0)
    }
}
