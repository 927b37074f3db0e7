//! The block `trafficRouting.istio`, and the routes of a VirtualService.

use serde::Deserialize;

use crate::Path;
use crate::argo::mesh::rollout::{Side, Sides};
use crate::argo::model::ROUTING;
use crate::json::Part;

pub(super) const ISTIO: Path = ROUTING.field("istio");

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Istio<'a> {
    #[serde(borrow)]
    pub(super) virtual_service: Part<Option<VirtualServiceReference<'a>>>,
    pub(super) virtual_services: Part<Vec<VirtualServiceReference<'a>>>,
    pub(super) destination_rule: Part<Option<DestinationRuleReference<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct VirtualServiceReference<'a> {
    pub(super) name: &'a str,
    pub(super) routes: Vec<&'a str>,
    pub(super) tls_routes: Vec<Match<'a>>,
    pub(super) tcp_routes: Vec<Match<'a>>,
}

/// The connections that a TLS or TCP route takes. A Rollout and a VirtualService write it alike.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Match<'a> {
    pub(super) port: i64,
    #[serde(borrow)]
    pub(super) sni_hosts: Vec<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DestinationRuleReference<'a> {
    pub(super) name: &'a str,
    stable_subset_name: &'a str,
    canary_subset_name: &'a str,
    /// Subsets whose weights in a route the controller leaves alone.
    pub(super) additional_subset_names: Vec<&'a str>,
}

impl<'a> DestinationRuleReference<'a> {
    pub(super) fn subsets(&self) -> Sides<'a> {
        Sides {
            stable: Side { role: "stable subset", name: self.stable_subset_name },
            canary: Side { role: "canary subset", name: self.canary_subset_name },
        }
    }
}

/// An entry of a VirtualService's `http`, `tls` or `tcp`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Route<'a> {
    pub(super) name: &'a str,
    #[serde(rename = "match")]
    pub(super) matches: Vec<Match<'a>>,
    #[serde(rename = "route")]
    pub(super) shares: Vec<Share<'a>>,
}

/// The part of a route's traffic that goes to one destination.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Share<'a> {
    #[serde(borrow)]
    pub(super) destination: Destination<'a>,
    pub(super) weight: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Destination<'a> {
    pub(super) host: &'a str,
    pub(super) subset: &'a str,
}

impl<'a> Destination<'a> {
    /// The controller takes the host up to its first dot for the Service's name.
    pub(super) fn service(&self) -> &'a str {
        self.host.split('.').next().unwrap_or_default()
    }
}
