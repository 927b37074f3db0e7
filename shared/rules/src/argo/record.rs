//! The annotations in which Argo Rollouts notes which ALB keys each Rollout wrote.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::Path;
use crate::go::{RawJson, UnmarshalError};
use crate::json::Type;

/// The key of the record.
pub const RECORD: &str = "rollouts.argoproj.io/managed-alb-annotations";
/// The key of the record that Argo Rollouts wrote until v1.3.
pub const LEGACY_RECORD: &str = "rollouts.argoproj.io/managed-alb-actions";

/// One Rollout's annotation keys. `None` was written as `null`.
pub type Entry<'t> = Option<Vec<Cow<'t, str>>>;

/// Annotation keys by the name of their Rollout.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Record<'t>(pub BTreeMap<String, Entry<'t>>);

impl<'t> Record<'t> {
    /// Reads a record as Go does. A bare `null` is refused too: it crashes the controller.
    pub fn parse(text: &'t str) -> Result<Self, UnmarshalError> {
        let mut record = Self::default();
        if text.is_empty() {
            return Ok(record);
        }
        let json = RawJson::parse(text)?;
        if json.type_of() != Type::Object {
            return Err(UnmarshalError::mismatch(&Path::ROOT, Type::Object.described(), json.type_of()));
        }
        json.for_each(&mut |name, keys| {
            record.0.insert(name.to_owned(), parse_entry(keys, &Path::ROOT.key(name))?);
            Ok(())
        })?;
        Ok(record)
    }

    /// Reads a legacy record, unless a piece of it is not `<rollout>:<key>`.
    pub fn parse_legacy(text: &'t str) -> Option<Self> {
        let mut record = Self::default();
        for piece in text.split(',').filter(|_| !text.is_empty()) {
            let (name, key) = piece.split_once(':').filter(|(_, key)| !key.contains(':'))?;
            record.0.insert(name.to_owned(), Some(vec![Cow::Borrowed(key)]));
        }
        Some(record)
    }

    /// The text of a record.
    pub fn to_json(&self) -> String {
        // Only a map whose keys are not strings can fail.
        serde_json::to_string(&self.0).unwrap_or_default()
    }

    /// The text of a legacy record.
    pub fn to_legacy(&self) -> String {
        let pieces = self.0.iter().flat_map(|(name, entry)| keys_of(entry).map(|key| [name, key].join(":")));
        pieces.collect::<Vec<_>>().join(",")
    }
}

pub(super) fn keys_of<'e>(entry: &'e Entry) -> impl Iterator<Item = &'e str> {
    entry.iter().flatten().map(AsRef::as_ref)
}

fn parse_entry<'t>(list: RawJson<'t>, at: &Path) -> Result<Entry<'t>, UnmarshalError> {
    match list.type_of() {
        Type::Null => return Ok(None),
        Type::List => {}
        _ => return Err(UnmarshalError::mismatch(at, Type::List.described(), list.type_of())),
    }
    let mut keys = Vec::new();
    list.for_each(&mut |_, key| {
        let text = if key.type_of() == Type::Null { Some(Cow::Borrowed("")) } else { key.text() };
        keys.push(text.ok_or_else(|| {
            UnmarshalError::mismatch(&at.index(keys.len()), Type::Text.described(), key.type_of())
        })?);
        Ok(())
    })?;
    Ok(Some(keys))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::empty("", Some("{}"))]
    #[case::nulls(r#" {"b": [null, "k"], "a": null} "#, Some(r#"{"a":null,"b":["","k"]}"#))]
    #[case::later_name_wins(r#"{"a": ["j"], "A": [], "a": ["k"]}"#, Some(r#"{"A":[],"a":["k"]}"#))]
    #[case::bare_null("null", None)]
    #[case::blank(" ", None)]
    #[case::number_for_a_key(r#"{"a": [1], "a": []}"#, None)]
    fn records(#[case] text: &str, #[case] expected: Option<&str>) {
        assert_eq!(Record::parse(text).ok().map(|record| record.to_json()).as_deref(), expected);
    }

    #[rstest]
    #[case::empty("", Some(""))]
    #[case::last_piece_counts("b:j, a:k,b:l", Some(" a:k,b:l"))]
    #[case::trailing_comma("a:k,", None)]
    #[case::two_colons("a:k:l", None)]
    fn legacy_records(#[case] text: &str, #[case] expected: Option<&str>) {
        assert_eq!(Record::parse_legacy(text).map(|record| record.to_legacy()).as_deref(), expected);
    }
}
