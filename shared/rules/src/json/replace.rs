//! Copies a value with other values in place of some strings, without writing and parsing it again.

use super::token::Token;
use super::{Document, Json};

/// What takes the place of a string.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replacement {
    /// Another string.
    Text(String),
    /// A whole number.
    Number(i64),
    /// A boolean.
    Bool(bool),
}

impl Document<'_> {
    /// A copy in which `replace` has had its say on each string. It gets the nearest key above the string,
    /// and the string. For a key it gets no key above, and only text can take its place.
    pub fn replacing(&self, replace: impl Fn(Option<&str>, &str) -> Option<Replacement>) -> Self {
        let mut tokens = self.0.clone();
        self.root().visit_tokens(0, "", &mut |index, key, text| {
            let token = match (replace(key, text), key) {
                (Some(Replacement::Text(text)), _) => Token::Unescaped(text.into()),
                (Some(Replacement::Number(number)), Some(_)) => Token::Int(number),
                (Some(Replacement::Bool(value)), Some(_)) => Token::Bool(value),
                _ => return,
            };
            if let Some(place) = tokens.get_mut(index) {
                *place = token;
            }
        });
        Self(tokens)
    }
}

impl<'a> Json<'a> {
    /// Visits each string within the value, with the arguments that [`Document::replacing`] gives.
    pub fn for_each_text(self, mut visit: impl FnMut(Option<&'a str>, &'a str)) {
        self.visit_tokens(0, "", &mut |_, key, text| visit(key, text));
    }

    /// Whether the two are one value of one document, and not merely equal.
    pub fn is_same_place(self, other: Json) -> bool {
        std::ptr::addr_eq(self.0, other.0) && self.0.len() == other.0.len()
    }

    fn visit_tokens(
        self,
        index: usize,
        key: &'a str,
        visit: &mut dyn FnMut(usize, Option<&'a str>, &'a str),
    ) {
        if let Some(text) = self.as_text() {
            visit(index, Some(key), text);
        }
        let mut next = index + 1;
        for item in self.items() {
            item.visit_tokens(next, key, visit);
            next += item.0.len();
        }
        for (key, value) in self.members() {
            visit(next, None, key);
            value.visit_tokens(next + 1, key, visit);
            next += 1 + value.0.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_values_are_replaced_where_they_stand() {
        let document = Document::parse(r#"{"a":[{"x":1},"x"],"b":"x","c":"x","d":"kept"}"#).unwrap();
        let replaced = document.replacing(|key, text| match (key, text) {
            (None, "x") => Some(Replacement::Text("y".to_owned())),
            (Some("a") | None, _) => Some(Replacement::Number(7)),
            (Some("b"), _) => Some(Replacement::Bool(true)),
            _ => None,
        });
        let expected = r#"{"a":[{"y":1},7],"b":true,"c":"x","d":"kept"}"#;
        assert_eq!(serde_json::to_string(&replaced.root()).unwrap(), expected);
    }
}
