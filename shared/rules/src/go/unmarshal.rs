//! Go's `json.Unmarshal` into a struct, with the struct declared as data.
//!
//! It takes one pass. Only declared lists and objects are opened: keys, scalars and unknown values
//! are read raw, where `serde_json` is as lenient as Go.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::raw_json::{RawJson, UnmarshalError, check_depth, parser_of};
use crate::Path;
use crate::json::Type;

/// A Go type. `null` resets a pointer or a slice, and leaves anything else as it was.
///
/// Derived structs cannot take its place. Go decodes into the value that is already there: a repeated key
/// merges into the earlier object, a repeated list reuses the earlier items, and what `null` does depends
/// on the field's type. Serde's derive builds each field once and refuses a repeated key, so a decoder
/// would have to merge the text first, and for that it would need these declarations as well.
#[derive(Clone, Copy, Debug)]
pub enum GoType {
    /// `bool`.
    Bool,
    /// `int32`.
    Int32,
    /// `string`.
    Text,
    /// Kubernetes' `IntOrString`.
    IntOrText,
    /// `*T`.
    Pointer(&'static GoType),
    /// `[]T`.
    Slice(&'static GoType),
    /// A struct, by the ASCII names in its tags.
    Struct(&'static [(&'static str, GoType)]),
}

/// A decoded value. Reading never fails: what was not set reads as Go's zero value.
#[derive(Debug, Default)]
pub enum Decoded<'t> {
    /// Nil, or never set.
    #[default]
    Unset,
    /// A boolean.
    Bool(bool),
    /// A number.
    Int(i32),
    /// A string.
    Text(Cow<'t, str>),
    /// A backing array and a length. Go decodes a repeated list into the items of the earlier one.
    Slice(Vec<Decoded<'t>>, usize),
    /// The fields that were written.
    Struct(Vec<(&'static str, Decoded<'t>)>),
}

impl GoType {
    /// Decodes a text into a new value of this type.
    pub fn unmarshal<'t>(&self, text: &'t str) -> Result<Decoded<'t>, UnmarshalError> {
        check_depth(text)?;
        let mut value = Decoded::Unset;
        let mut parser = parser_of(text);
        let root = Target { go_type: self, at: &Path::ROOT, value: &mut value };
        root.deserialize(&mut parser).and_then(|()| parser.end())?;
        Ok(value)
    }

    fn pointee(&self) -> &Self {
        if let Self::Pointer(target) = self { target } else { self }
    }

    fn described(&self) -> &'static str {
        match self {
            Self::Bool => Type::Bool.described(),
            Self::Int32 => "a whole number of 32 bits",
            Self::Text => Type::Text.described(),
            Self::IntOrText => "a whole number of 32 bits or a string",
            Self::Pointer(target) => target.described(),
            Self::Slice(_) => Type::List.described(),
            Self::Struct(_) => Type::Object.described(),
        }
    }
}

/// The place that the next JSON value is decoded into.
struct Target<'p, 't> {
    go_type: &'p GoType,
    at: &'p Path<'p>,
    value: &'p mut Decoded<'t>,
}

impl<'t> Target<'_, 't> {
    fn mismatch<E: Error>(&self, found: Type) -> E {
        E::custom(UnmarshalError::mismatch(self.at, self.go_type.described(), found))
    }

    fn set_scalar<E: Error>(self, json: RawJson<'t>) -> Result<(), E> {
        let scalar = match (self.go_type.pointee(), json.type_of()) {
            (_, Type::Null) => return self.visit_unit(),
            (GoType::Bool, Type::Bool) => Some(Decoded::Bool(json.is_true())),
            (GoType::Text | GoType::IntOrText, Type::Text) => json.text().map(Decoded::Text),
            (GoType::Int32 | GoType::IntOrText, Type::Number) => json.int32().map(Decoded::Int),
            _ => None,
        };
        *self.value = scalar.ok_or_else(|| self.mismatch(json.type_of()))?;
        Ok(())
    }
}

impl<'t> DeserializeSeed<'t> for Target<'_, 't> {
    type Value = ();

    fn deserialize<D: Deserializer<'t>>(self, parser: D) -> Result<(), D::Error> {
        match self.go_type.pointee() {
            GoType::Slice(_) | GoType::Struct(_) => parser.deserialize_any(self),
            _ => self.set_scalar(serde::Deserialize::deserialize(parser)?),
        }
    }
}

/// Serde's own errors for these would quote the value.
macro_rules! refuse_scalars {
    ($($method:ident($rust:ty) => $found:ident,)+) => {$(
        fn $method<E: Error>(self, _: $rust) -> Result<(), E> {
            Err(self.mismatch(Type::$found))
        }
    )+};
}

impl<'t> Visitor<'t> for Target<'_, 't> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.go_type.described())
    }

    refuse_scalars! {
        visit_bool(bool) => Bool,
        visit_i64(i64) => Number,
        visit_u64(u64) => Number,
        visit_f64(f64) => Number,
        visit_str(&str) => Text,
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if matches!(self.go_type, GoType::Pointer(_) | GoType::Slice(_)) {
            *self.value = Decoded::Unset;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<(), A::Error> {
        let GoType::Slice(go_type) = self.go_type.pointee() else { return Err(self.mismatch(Type::List)) };
        let mut items =
            if let Decoded::Slice(items, _) = std::mem::take(self.value) { items } else { Vec::new() };
        let mut length = 0;
        loop {
            let mut fresh = Decoded::Unset;
            let value = items.get_mut(length).unwrap_or(&mut fresh);
            if list.next_element_seed(Target { go_type, at: &self.at.index(length), value })?.is_none() {
                break;
            }
            if length == items.len() {
                items.push(fresh);
            }
            length += 1;
        }
        // Only an empty list makes Go drop the backing array.
        *self.value = Decoded::Slice(if length == 0 { Vec::new() } else { items }, length);
        Ok(())
    }

    fn visit_map<A: MapAccess<'t>>(self, mut object: A) -> Result<(), A::Error> {
        let GoType::Struct(fields) = self.go_type.pointee() else { return Err(self.mismatch(Type::Object)) };
        let mut written =
            if let Decoded::Struct(written) = std::mem::take(self.value) { written } else { Vec::new() };
        while let Some(key) = object.next_key()? {
            let Some((name, go_type)) = field_for(key, fields) else {
                object.next_value::<IgnoredAny>()?;
                continue;
            };
            let earlier = written.iter().position(|(field, _)| field == name);
            let mut value = earlier.map(|index| written.swap_remove(index).1).unwrap_or_default();
            object.next_value_seed(Target { go_type, at: &self.at.field(name), value: &mut value })?;
            written.push((name, value));
        }
        *self.value = Decoded::Struct(written);
        Ok(())
    }
}

fn field_for(
    key: RawJson,
    fields: &'static [(&'static str, GoType)],
) -> Option<&'static (&'static str, GoType)> {
    // Nearly every key is plain ASCII, and matches without being unescaped.
    let written = key.between_quotes()?;
    let is_spelt = |name: &str| written.eq_ignore_ascii_case(name);
    fields.iter().find(|(name, _)| is_spelt(name)).or_else(|| {
        let key = key.text()?;
        fields.iter().find(|(name, _)| folds_to(&key, name))
    })
}

/// The long s and the Kelvin sign are the only other characters that fold to ASCII letters.
fn folds_to(key: &str, name: &str) -> bool {
    let fold = |c: char| match c {
        '\u{17f}' => 's',
        '\u{212a}' => 'k',
        _ => c.to_ascii_lowercase(),
    };
    key.chars().map(fold).eq(name.chars().map(fold))
}

impl Decoded<'_> {
    /// A struct's field, by its declared name.
    pub fn get(&self, name: &str) -> &Self {
        let fields = if let Self::Struct(fields) = self { fields.as_slice() } else { &[] };
        let field = fields.iter().find(|(field, _)| *field == name);
        field.map_or(&Decoded::Unset, |(_, value)| value)
    }

    /// Whether a pointer is not nil.
    pub fn is_set(&self) -> bool {
        !matches!(self, Self::Unset)
    }

    /// Whether the value is `true`.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The number, if it is set.
    pub fn int(&self) -> Option<i32> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    /// The string, or `""`.
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// A slice's items.
    pub fn items(&self) -> &[Self] {
        if let Self::Slice(items, length) = self { items.get(..*length).unwrap_or_default() } else { &[] }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::GoType::{Int32, Pointer, Slice, Struct, Text};
    use super::*;

    const PAIR: GoType = Struct(&[("a", Pointer(&Int32)), ("b", Pointer(&Int32))]);
    const ROOT: GoType = Struct(&[("kinds", Text), ("pair", Pointer(&PAIR)), ("pairs", Slice(&PAIR))]);

    fn numbers(pair: &Decoded) -> [Option<i32>; 2] {
        ["a", "b"].map(|name| pair.get(name).int())
    }

    #[rstest]
    #[case::folded(r#"{"\u212aIND\u017f": "x"}"#, "x")]
    #[case::dotless_i_does_not_fold(r#"{"kınds": "x"}"#, "")]
    #[case::later_wins(r#"{"kinds": "x", "Kinds": "y"}"#, "y")]
    #[case::null_leaves_a_string(r#"{"kinds": "x", "kinds": null}"#, "x")]
    #[case::odd_unknown_keys(r#"{"\ud800": [1e999, "\udc00"], "kinds": "x"}"#, "x")]
    fn keys(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(ROOT.unmarshal(text).unwrap().get("kinds").text(), expected);
    }

    #[rstest]
    #[case::merged(r#"{"pair": {"a": -0}, "pair": {"b": 2}}"#, [Some(0), Some(2)])]
    #[case::null_resets(r#"{"pair": {"a": 1}, "pair": null, "pair": {"b": 2}}"#, [None, Some(2)])]
    fn repeated_objects(#[case] text: &str, #[case] expected: [Option<i32>; 2]) {
        assert_eq!(numbers(ROOT.unmarshal(text).unwrap().get("pair")), expected);
    }

    #[rstest]
    #[case::items_are_reused(r#"{"pairs": [{"a": 1}, {}], "pairs": [{"b": 2}]}"#, [Some(1), Some(2)])]
    #[case::empty_resets(r#"{"pairs": [{"a": 1}], "pairs": [], "pairs": [{"b": 2}]}"#, [None, Some(2)])]
    fn repeated_lists(#[case] text: &str, #[case] expected: [Option<i32>; 2]) {
        let root = ROOT.unmarshal(text).unwrap();
        assert_eq!(root.get("pairs").items().iter().map(numbers).collect::<Vec<_>>(), [expected]);
    }

    #[rstest]
    #[case::exponent("1e2")]
    #[case::point("1.0")]
    #[case::too_large("2147483648")]
    fn not_an_int(#[case] number: &str) {
        let error = ROOT.unmarshal(&format!(r#"{{"pairs": [{{"A": {number}}}]}}"#)).unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("expected a whole number of 32 bits at `pairs[0].a`, found a number")
        );
    }
}
