//! Why a value cannot be decoded, in words that never quote it.

use super::Type;
use crate::{Findings, Path, Rule};

#[derive(Clone, Copy)]
pub(crate) enum Misfit<'e> {
    WrongType { expected: &'e str, found: Type },
    RepeatedKey,
    TooLong,
}

impl Misfit<'static> {
    pub(crate) const INT32: &'static str = "a whole number of 32 bits";
    pub(crate) const INT64: &'static str = "a whole number of 64 bits";
    pub(crate) const INT_OR_TEXT: &'static str = "a whole number of 32 bits or a string";
}

impl Misfit<'_> {
    pub(crate) fn report(self, rule: &'static Rule, code: u16, at: &Path, findings: &mut Findings) {
        match self {
            Self::WrongType { expected, found } => findings
                .invalid(rule, at, format_args!("expected {expected}, found {}", found.described()))
                .code(code)
                .help(match found {
                    Type::Text => "check the quoting and the indentation",
                    Type::Bool | Type::Number if expected == Type::Text.described() => {
                        "put the value in quotes"
                    }
                    _ => "write it with the expected type",
                }),
            Self::RepeatedKey => {
                findings
                    .duplicate(rule, at, "a key in it is written twice")
                    .code(code)
                    .help("keep one of the two");
            }
            Self::TooLong => findings
                .invalid(rule, at, "it has too many entries to be judged")
                .code(code)
                .help("remove the empty entries, or split the object"),
        }
    }
}
