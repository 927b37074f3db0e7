//! The routers through which a canary shifts traffic.

#![expect(clippy::zero_sized_map_values, reason = "a JSON object decodes into a map, and not into a set")]

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::Path;
use crate::argo::DEFAULT_ALB_PREFIX;
use crate::json::AnyObject;

pub(crate) const ROUTING: Path = Path::new("spec.strategy.canary.trafficRouting");

/// A map of which rules read only the keys.
type Keys<'a> = BTreeMap<&'a str, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TrafficRouting<'a> {
    #[serde(borrow)]
    pub(crate) managed_routes: Vec<ManagedRoute<'a>>,
    pub(crate) max_traffic_weight: Option<i32>,
    pub(crate) nginx: Option<Nginx<'a>>,
    pub(crate) alb: Option<Alb<'a>>,
    pub(crate) istio: Option<AnyObject>,
    pub(crate) smi: Option<AnyObject>,
    pub(crate) apisix: Option<AnyObject>,
    pub(crate) ambassador: Option<IgnoredAny>,
    pub(crate) app_mesh: Option<IgnoredAny>,
    pub(crate) traefik: Option<IgnoredAny>,
    pub(crate) plugins: Keys<'a>,
}

/// A header or mirror route that the controller may create, and deletes when it cleans up.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ManagedRoute<'a> {
    pub(crate) name: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Nginx<'a> {
    pub(crate) stable_ingress: &'a str,
    pub(crate) stable_ingresses: Vec<&'a str>,
    pub(crate) annotation_prefix: &'a str,
    pub(crate) additional_ingress_annotations: Keys<'a>,
    pub(crate) canary_ingress_annotations: Keys<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Alb<'a> {
    pub(crate) ingress: &'a str,
    pub(crate) ingresses: Vec<&'a str>,
    pub(crate) annotation_prefix: &'a str,
    pub(crate) root_service: &'a str,
    pub(crate) service_port: i32,
    pub(crate) stickiness_config: Stickiness,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Stickiness {
    pub(crate) enabled: bool,
    pub(crate) duration_seconds: i64,
}

impl<'a> TrafficRouting<'a> {
    pub(crate) fn route_names(&self) -> impl Iterator<Item = &'a str> {
        self.managed_routes.iter().map(|route| route.name)
    }

    pub(crate) fn root_service(&self) -> Option<&'a str> {
        self.alb.as_ref().map(|alb| alb.root_service).filter(|name| !name.is_empty())
    }

    pub(crate) fn has_plugin(&self) -> bool {
        !self.plugins.is_empty()
    }

    pub(crate) fn nginx_router(&self) -> Option<Router<'_>> {
        self.nginx.as_ref().map(|nginx| Router {
            fields: &NGINX,
            single: nginx.stable_ingress,
            list: &nginx.stable_ingresses,
            written_prefix: nginx.annotation_prefix,
        })
    }

    pub(crate) fn alb_router(&self) -> Option<Router<'_>> {
        self.alb.as_ref().map(|alb| Router {
            fields: &ALB,
            single: alb.ingress,
            list: &alb.ingresses,
            written_prefix: alb.annotation_prefix,
        })
    }
}

/// What nginx and ALB have in common: one Ingress or a list of them, and a prefix for annotations.
#[derive(Clone, Copy)]
pub(crate) struct Router<'r> {
    pub(crate) fields: &'static RouterFields,
    pub(crate) single: &'r str,
    pub(crate) list: &'r [&'r str],
    written_prefix: &'r str,
}

impl<'r> Router<'r> {
    pub(crate) fn prefix(self) -> &'r str {
        if self.written_prefix.is_empty() { self.fields.default_prefix } else { self.written_prefix }
    }

    pub(crate) fn ingresses(self) -> impl Iterator<Item = &'r str> {
        std::iter::once(self.single).chain(self.list.iter().copied()).filter(|name| !name.is_empty())
    }
}

/// Where a [`Router`] is written, and what its fields are called there.
pub(crate) struct RouterFields {
    pub(crate) at: Path<'static>,
    pub(crate) single: &'static str,
    pub(crate) list: &'static str,
    default_prefix: &'static str,
}

pub(crate) const NGINX: RouterFields = RouterFields {
    at: Path::new("spec.strategy.canary.trafficRouting.nginx"),
    single: "stableIngress",
    list: "stableIngresses",
    default_prefix: "nginx.ingress.kubernetes.io",
};

pub(crate) const ALB: RouterFields = RouterFields {
    at: Path::new("spec.strategy.canary.trafficRouting.alb"),
    single: "ingress",
    list: "ingresses",
    default_prefix: DEFAULT_ALB_PREFIX,
};
