//! A route's short names. Knative makes a placeholder core Service of each.

use super::network::Network;
use super::route::{NAME_AT, TRAFFIC_AT};
use super::template::{Scope, Template};
use crate::cluster::Resource;
use crate::{Findings, Path};

pub(super) const CORE_SERVICE: Resource =
    Resource { api_version: "v1", kind: "Service", fields: &["metadata"] };

/// What gives a route a short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Name,
    /// The tag of this traffic entry.
    Tag(usize),
}

impl Origin {
    /// Hands over its path, which lives on the stack.
    pub(super) fn with_path<T>(self, act: impl FnOnce(&Path) -> T) -> T {
        let entry = TRAFFIC_AT.index(if let Self::Tag(index) = self { index } else { 0 });
        act(&if self == Self::Name { NAME_AT } else { entry.field("tag") })
    }
}

/// The template that turns this route's tags into short names. `None` has been reported at the first tag.
pub(super) fn tag_template<'t>(
    network: &'t Network,
    route_name: &'t str,
    first_tag: Origin,
    findings: &mut Findings,
) -> Option<Template<'t>> {
    first_tag.with_path(|at| {
        Template::parse_or_warn(&network.tag_template, &Scope::Tag { route_name }, at, findings)
    })
}
