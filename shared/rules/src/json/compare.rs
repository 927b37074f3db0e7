//! Equality of JSON values, whatever the order of their keys.

use super::{Json, Type};

impl Json<'_> {
    /// Whether the two are equal, where a member for which `unset` holds equals an absent one.
    /// List items always count.
    pub fn equals_ignoring(self, other: Json, unset: fn(Json) -> bool) -> bool {
        self.0 == other.0 || (unset(self) && unset(other)) || equal(self, other, unset)
    }
}

/// A member that is `null` equals an absent one.
impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.equals_ignoring(*other, is_null)
    }
}

fn is_null(value: Json) -> bool {
    value.is_absent()
}

fn equal(left: Json, right: Json, unset: fn(Json) -> bool) -> bool {
    match (left.type_of(), right.type_of()) {
        (Type::Null, Type::Null) => true,
        (Type::Text, Type::Text) => left.text() == right.text(),
        (Type::List, Type::List) => {
            left.items().count() == right.items().count()
                && left.items().zip(right.items()).all(|(left, right)| equal(left, right, unset))
        }
        (Type::Object, Type::Object) => {
            let (left, right) = (sorted_members(left, unset), sorted_members(right, unset));
            left.len() == right.len()
                && left
                    .iter()
                    .zip(&right)
                    .all(|(left, right)| left.0 == right.0 && equal(left.1, right.1, unset))
        }
        _ => left.0 == right.0,
    }
}

fn sorted_members(object: Json<'_>, unset: fn(Json) -> bool) -> Vec<(&str, Json<'_>)> {
    let mut members: Vec<_> = object.members().filter(|(_, value)| !unset(*value)).collect();
    members.sort_unstable_by_key(|(key, _)| *key);
    members
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::yaml;

    #[rstest]
    #[case::key_order("{a: 1, b: [{c: 2, d: 3}]}", "{b: [{d: 3, c: 2}], a: 1}", true)]
    #[case::null_member("{a: 1, b: null}", "{a: 1}", true)]
    #[case::empty_member("{a: 1, b: ''}", "{a: 1}", false)]
    #[case::list_order("[1, 2]", "[2, 1]", false)]
    #[case::null_item("[1, null]", "[1]", false)]
    #[case::other_key("{a: 1}", "{b: 1}", false)]
    #[case::other_type("{a: 1}", "{a: '1'}", false)]
    fn equality(#[case] left: &str, #[case] right: &str, #[case] expected: bool) {
        assert_eq!(yaml(left) == yaml(right), expected);
        assert_eq!(yaml(right) == yaml(left), expected);
    }
}
