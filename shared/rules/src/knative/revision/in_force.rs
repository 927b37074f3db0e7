//! The content of a ConfigMap as rules use it, whether it was found or is assumed.

use std::fmt::{self, Display};

use crate::Severity;
use crate::knative::config_map::Content;

pub(super) struct InForce<C> {
    pub(super) content: C,
    /// The severity of a fault that other content would allow.
    pub(super) severity: Severity,
    /// The ConfigMap was not found, so the content is Knative's defaults.
    pub(super) is_assumed: bool,
}

/// Says where a value comes from, at the end of a message.
impl<C: Content> Display for InForce<C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_assumed {
            write!(f, "by default, and ConfigMap `{}` was not found", C::CONFIG_MAP)
        } else {
            write!(f, "according to `{}`", C::CONFIG_MAP)
        }
    }
}
