//! The traffic list of a Route or a Service.

use serde::Deserialize;

use super::change::Object;
use crate::{Json, Path};

pub(super) const TRAFFIC_AT: Path = Path::new("spec.traffic");

/// One entry of the list. As in Go, an absent string is empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Target<'a> {
    pub(super) tag: &'a str,
    pub(super) revision_name: &'a str,
    pub(super) configuration_name: &'a str,
    pub(super) latest_revision: Option<bool>,
    pub(super) percent: Option<i64>,
    pub(super) url: &'a str,
}

impl Target<'_> {
    /// `latestRevision`, or its default.
    pub(super) fn follows_latest(&self) -> bool {
        self.latest_revision.unwrap_or(self.revision_name.is_empty())
    }

    /// `percent`, or its default.
    pub(super) fn share(&self) -> i64 {
        self.percent.unwrap_or(0)
    }

    fn with_defaults(self) -> Self {
        Self { latest_revision: Some(self.follows_latest()), percent: Some(self.share()), ..self }
    }
}

/// The entries as they are written.
pub(super) fn traffic_entries<'a>(route: &Object<'a>) -> impl Iterator<Item = Json<'a>> + use<'a> {
    route.json.at("spec.traffic").items()
}

/// The targets, in which a value of the wrong type reads as empty. Only `knative-route` reports those.
pub(super) fn targets_of<'a>(route: &Object<'a>) -> impl Iterator<Item = Target<'a>> + use<'a> {
    traffic_entries(route).map(Json::decode_leniently)
}

/// Whether two Routes have the same spec, which is their traffic. Leaving out a default is no change.
pub(super) fn have_same_traffic(one: &Object, other: &Object) -> bool {
    targets_of(one).map(Target::with_defaults).eq(targets_of(other).map(Target::with_defaults))
}
