//! A route's short names. Knative makes a placeholder core Service of each.

use super::metadata::NAME_AT;
use super::network::Network;
use super::target::TRAFFIC_AT;
use super::template::{Scope, Template};
use crate::cluster::Resource;
use crate::{Findings, Path, kinds};

pub(super) const CORE_SERVICE: Resource = kinds::SERVICE.reading(&["metadata"]);

/// What gives a route a short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Name,
    /// The tag of this traffic entry.
    Tag(usize),
}

impl Origin {
    /// Calls `act` with the path of the field. A path borrows its parent, so it cannot be returned.
    pub(super) fn with_path<T>(self, act: impl FnOnce(&Path) -> T) -> T {
        match self {
            Self::Name => act(&NAME_AT),
            Self::Tag(index) => act(&TRAFFIC_AT.index(index).field("tag")),
        }
    }
}

/// The template that turns this route's tags into short names. Returns `None` if it is not supported,
/// and then warns at the first tag.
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
