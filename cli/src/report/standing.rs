//! What judged each object, or why nothing did.

use std::fmt;

use crate::judgement::Unjudged;

pub(crate) enum Standing {
    JudgedBy(Vec<&'static str>),
    /// It is the same in the base, and the change brings it no new finding.
    Unchanged,
    Unjudged(Unjudged),
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::JudgedBy(policies) => write!(f, "judged by {}", policies.join(", ")),
            Self::Unchanged => f.write_str("the change does not affect it"),
            Self::Unjudged(reason) => reason.fmt(f),
        }
    }
}
