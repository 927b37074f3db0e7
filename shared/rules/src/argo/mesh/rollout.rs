//! The fields of a Rollout that several routers read.

use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;

use super::steps::Steps;
use crate::argo::model::{CANARY, PingPong};
use crate::json::Part;
use crate::kube::ObjectMeta;
use crate::{Findings, Json};

/// The key of the Gateway API plugin in `trafficRouting.plugins`.
pub(super) const GATEWAY_PLUGIN: &str = "argoproj-labs/gatewayAPI";

pub(super) struct Rollout<'a> {
    pub(super) meta: ObjectMeta<'a>,
    pub(super) spec: Json<'a>,
    pub(super) canary: Strategy<'a>,
    pub(super) steps: Steps,
    managed_names: BTreeSet<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Strategy<'a> {
    #[serde(borrow)]
    pub(super) stable_service: Part<&'a str>,
    pub(super) canary_service: Part<&'a str>,
    ping_pong: Part<Option<PingPong<'a>>>,
    traffic_routing: TrafficRouting<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TrafficRouting<'a> {
    #[serde(borrow)]
    managed_routes: Part<Vec<Named<'a>>>,
}

/// An object of which rules read only the name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named<'a> {
    pub(super) name: &'a str,
}

impl<'a> Rollout<'a> {
    /// Returns `None` if the canary strategy cannot be read at all; a finding already says so.
    pub(super) fn read(object: Json<'a>, findings: &mut Findings) -> Option<Self> {
        let spec = object.get("spec");
        let written = spec.at("strategy.canary");
        let canary: Strategy = written.decode(&CANARY, findings)?;
        let managed_routes = canary.traffic_routing.managed_routes.readable().into_iter().flatten();
        Some(Self {
            meta: ObjectMeta::of(object),
            spec,
            steps: Steps::read(written.get("steps")),
            managed_names: managed_routes.map(|route| route.name).collect(),
            canary,
        })
    }

    /// The header and mirror routes that the controller may create, and deletes when it cleans up.
    /// Returns `None` if they have a wrong type; a finding already says so.
    pub(super) fn managed_routes(&self) -> Option<&[Named<'a>]> {
        self.canary.traffic_routing.managed_routes.readable().map(Vec::as_slice)
    }

    pub(super) fn manages(&self, route: &str) -> bool {
        self.managed_names.contains(route)
    }

    /// Whether `pingPong` is written, even with a wrong type.
    pub(super) fn has_ping_pong(&self) -> bool {
        self.canary.ping_pong.readable().is_none_or(Option::is_some)
    }

    /// Whether a router that can run ping-pong does so. It prefers the stable and canary Services.
    pub(super) fn takes_turns(&self) -> bool {
        let is_unset = |service: &Part<&str>| service.readable() == Some(&"");
        self.has_ping_pong() && is_unset(&self.canary.stable_service) && is_unset(&self.canary.canary_service)
    }

    pub(super) fn services(&self) -> Sides<'a> {
        let name = |service: &Part<&'a str>| service.readable().copied().unwrap_or_default();
        Sides {
            stable: Side { role: "stable Service", name: name(&self.canary.stable_service) },
            canary: Side { role: "canary Service", name: name(&self.canary.canary_service) },
        }
    }

    /// The Services of a router that can run ping-pong.
    pub(super) fn services_or_ping_pong(&self) -> Sides<'a> {
        match self.canary.ping_pong.readable() {
            Some(Some(ping_pong)) if self.takes_turns() => Sides {
                stable: Side { role: "ping Service", name: ping_pong.ping_service },
                canary: Side { role: "pong Service", name: ping_pong.pong_service },
            },
            _ => self.services(),
        }
    }
}

/// The two things between which a router splits traffic: Services, subsets or virtual nodes.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub(super) stable: Side<'a>,
    pub(super) canary: Side<'a>,
}

/// It displays as "the stable Service `web`".
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) role: &'static str,
    /// Empty if it is unset or has a wrong type.
    pub(super) name: &'a str,
}

impl<'a> Sides<'a> {
    /// Those that are not among `names`. A side without a name is left to the finding that says so.
    pub(super) fn absent_from<'n>(
        self,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> impl Iterator<Item = Side<'a>> {
        let is_absent =
            move |side: &Side| !side.name.is_empty() && !names.clone().any(|name| name == side.name);
        [self.stable, self.canary].into_iter().filter(is_absent)
    }

    pub(super) fn includes(self, name: &str) -> bool {
        !name.is_empty() && (name == self.stable.name || name == self.canary.name)
    }
}

impl fmt::Display for Side<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} `{}`", self.role, self.name)
    }
}
