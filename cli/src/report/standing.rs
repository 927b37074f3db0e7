//! What judged each object, or why nothing did.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use super::json::Identity;
use crate::judgement::Unjudged;
use crate::objects::Object;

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

/// An entry of `objects` in the JSON report.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry<'r> {
    object: Identity<'r>,
    file: Cow<'r, str>,
    line: usize,
    rendered: bool,
    judged_by: &'r [&'static str],
    reason: Option<String>,
}

impl<'r> Entry<'r> {
    pub(super) fn of(object: &'r Object, standing: &'r Standing) -> Self {
        let (judged_by, reason) = match standing {
            Standing::JudgedBy(policies) => (policies.as_slice(), None),
            other => (&[][..], Some(other.to_string())),
        };
        Self {
            object: Identity::of(object),
            file: object.source.path.to_string_lossy(),
            line: object.position.line,
            rendered: object.source.is_rendered,
            judged_by,
            reason,
        }
    }
}
