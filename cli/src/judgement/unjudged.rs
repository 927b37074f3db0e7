//! Why no policy judged an object.

use std::fmt;

/// A variant's list has the policies that it holds for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unjudged {
    KindNotCovered,
    Off(Vec<&'static str>),
    /// Their manifests have narrower `rules` than the policies declare.
    NotSent(Vec<&'static str>),
    ExcludedBySelectors(Vec<&'static str>),
    /// The files do not show whether their selectors let it through. A note says what is missing.
    SelectionUnknown(Vec<&'static str>),
    NoRuleApplies(Vec<&'static str>),
}

impl fmt::Display for Unjudged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (before, names, after) = match self {
            Self::KindNotCovered => return f.write_str("no policy covers the kind"),
            Self::Off(names) if names.len() == 1 => ("the policy", names, " is off"),
            Self::Off(names) => ("the policies", names, " are off"),
            Self::NotSent(names) => ("the `rules` of", names, " do not match it"),
            Self::ExcludedBySelectors(names) => ("the selectors of", names, " exclude it"),
            Self::SelectionUnknown(names) => {
                ("the files do not show whether the selectors of", names, " take it")
            }
            Self::NoRuleApplies(names) => ("no rule of", names, " applies"),
        };
        write!(f, "{before} `{}`{after}", names.join("`, `"))
    }
}
