//! The JSON types that rules count on, declared as data and checked before the rules run.

use crate::json::{Json, Misfit, Type};
use crate::rule::WRONG_TYPE;
use crate::{Findings, Path, Rule};

/// The type that a value must have, unless it is absent. Fields that are not listed are free.
#[deprecated = "decode into a struct that derives `Deserialize`"]
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A boolean.
    Bool,
    /// A whole number of 32 bits.
    Int32,
    /// A whole number of 64 bits.
    Int64,
    /// A string.
    Text,
    /// A whole number of 32 bits, or a string.
    IntOrText,
    /// A list of these.
    List(&'static Shape),
    /// An object with any keys, whose values are these.
    Map(&'static Shape),
    /// An object, with those of its fields that matter.
    Object(&'static [(&'static str, Shape)]),
}

impl Shape {
    /// A list of strings.
    pub const TEXTS: Self = Self::List(&Self::Text);
    /// A map of strings, such as labels.
    pub const TEXT_MAP: Self = Self::Map(&Self::Text);
    /// An object whose fields are not read.
    pub const ANY_OBJECT: Self = Self::Object(&[]);

    /// Whether every value has its type.
    pub fn fits(&self, value: Json) -> bool {
        self.check(value, &Path::ROOT, &mut Findings::keeping(0))
    }

    /// Reports each value of the wrong type, without quoting it. True if there is none.
    pub fn check(&self, value: Json, at: &Path, findings: &mut Findings) -> bool {
        self.check_as(&WRONG_TYPE, 422, value, at, findings)
    }

    /// As [`Self::check`], for an add-on that has its own rule or status code for this.
    pub fn check_as(
        &self,
        rule: &'static Rule,
        code: u16,
        value: Json,
        at: &Path,
        findings: &mut Findings,
    ) -> bool {
        let mut all_fit = true;
        self.visit_misfits(value, at, &mut |at, expected, found| {
            all_fit = false;
            Misfit::WrongType { expected, found }.report(rule, code, at, findings);
        });
        all_fit
    }

    fn visit_misfits(&self, value: Json, at: &Path, misfit: &mut dyn FnMut(&Path, &str, Type)) {
        let fits_32_bits = || value.int().is_some_and(|number| i32::try_from(number).is_ok());
        match (self, value.type_of()) {
            (_, Type::Null) | (Self::Bool, Type::Bool) | (Self::Text | Self::IntOrText, Type::Text) => {}
            (Self::Int32 | Self::IntOrText, Type::Number) if fits_32_bits() => {}
            (Self::Int64, Type::Number) if value.int().is_some() => {}
            (Self::List(shape), Type::List) => {
                for (index, item) in value.items().enumerate() {
                    shape.visit_misfits(item, &at.index(index), misfit);
                }
            }
            (Self::Map(shape), Type::Object) => {
                for (key, member) in value.members() {
                    shape.visit_misfits(member, &at.key(key), misfit);
                }
            }
            (Self::Object(fields), Type::Object) => {
                for (key, member) in value.members() {
                    if let Some((name, shape)) = fields.iter().find(|(name, _)| *name == key) {
                        shape.visit_misfits(member, &at.field(name), misfit);
                    }
                }
            }
            (_, found) => misfit(at, self.described(), found),
        }
    }

    fn described(&self) -> &'static str {
        match self {
            Self::Bool => Type::Bool.described(),
            Self::Int32 => Misfit::INT32,
            Self::Int64 => Misfit::INT64,
            Self::Text => Type::Text.described(),
            Self::IntOrText => Misfit::INT_OR_TEXT,
            Self::List(_) => Type::List.described(),
            Self::Map(_) | Self::Object(_) => Type::Object.described(),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Shape::{Int32, Object};
    use super::*;
    use crate::testing::{messages, yaml};

    const SHAPE: Shape = Object(&[("count", Int32), ("names", Shape::TEXTS), ("labels", Shape::TEXT_MAP)]);

    #[rstest]
    #[case::nulls_and_unknown_fields("{count: null, names: [null], other: 1}", &[])]
    #[case::largest_int("{count: 2147483647}", &[])]
    #[case::too_large("{count: 2147483648}", &["spec.count: expected a whole number of 32 bits, found a number"])]
    #[case::every_fault("{names: [a, 1], labels: {k: true}}", &[
        "spec.names[1]: expected a string, found a number",
        "spec.labels[k]: expected a string, found a boolean",
    ])]
    #[case::the_value_is_not_quoted("hunter2", &["spec: expected an object, found a string"])]
    fn wrong_types(#[case] value: &str, #[case] expected: &[&str]) {
        assert_eq!(messages(|findings| SHAPE.check(yaml(value), &Path::new("spec"), findings)), expected);
        assert_eq!(SHAPE.fits(yaml(value)), expected.is_empty());
    }
}
