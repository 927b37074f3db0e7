//! Reads a Rollout, and derives the names that its controller derives.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::canary::Canary;
use super::traffic_routing::Router;
use crate::cluster::Resource;
use crate::kube::{ObjectMeta, names};
use crate::{Findings, Json, Path, kinds};

/// What rules need of a Rollout that they look up.
pub(crate) const ROLLOUT: Resource =
    kinds::ROLLOUT.reading(&["spec.strategy.canary.stableService", "spec.strategy.canary.trafficRouting"]);

pub(crate) const CANARY_SUFFIX: &str = "-canary";
const MAX_CANARY_STEM_BYTES: usize = names::MAX_SUBDOMAIN_BYTES - CANARY_SUFFIX.len();

pub(crate) struct Rollout<'a> {
    pub(crate) meta: ObjectMeta<'a>,
    pub(crate) name: &'a str,
    pub(crate) canary: Canary<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    spec: Spec<Canary<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata<'a> {
    name: &'a str,
}

/// `C` is as much of the canary strategy as is decoded.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec<C: Default> {
    strategy: Strategy<C>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Strategy<C: Default> {
    canary: C,
}

impl<'a> Rollout<'a> {
    /// Reads the Rollout under review. Returns `None` if it has a wrong type outside its steps; a
    /// finding already says so.
    pub(crate) fn read(object: Json<'a>, findings: &mut Findings) -> Option<Self> {
        object.decode(&Path::ROOT, findings).map(|manifest| Self::new(object, manifest))
    }

    /// Reads a Rollout that is in the cluster.
    pub(crate) fn stored(object: Json<'a>) -> Self {
        Self::new(object, object.decode_leniently())
    }

    fn new(object: Json<'a>, Manifest { metadata, spec }: Manifest<'a>) -> Self {
        Self { meta: ObjectMeta::of(object), name: metadata.name, canary: spec.strategy.canary }
    }

    pub(crate) fn nginx(&self) -> Option<Router<'_>> {
        self.canary.traffic_routing.nginx_router()
    }

    pub(crate) fn alb(&self) -> Option<Router<'_>> {
        self.canary.traffic_routing.alb_router()
    }

    /// The name of the canary of each nginx Ingress.
    pub(crate) fn canary_names(&self) -> impl Iterator<Item = String> {
        self.nginx().into_iter().flat_map(Router::ingresses).map(|ingress| self.canary_name(ingress))
    }

    pub(crate) fn alb_ingresses(&self) -> impl Iterator<Item = &str> {
        self.alb().into_iter().flat_map(Router::ingresses)
    }

    /// The part of an nginx Ingress's name that survives in its canary's name.
    pub(crate) fn kept_in_canary_name<'i>(&self, ingress: &'i str) -> &'i str {
        cut(ingress, MAX_CANARY_STEM_BYTES.saturating_sub(self.name.len() + 1))
    }

    /// The name of the copy that the controller makes of an nginx Ingress.
    pub(crate) fn canary_name(&self, ingress: &str) -> String {
        let dash = if self.name.len() < MAX_CANARY_STEM_BYTES { "-" } else { "" };
        [cut(self.name, MAX_CANARY_STEM_BYTES), dash, self.kept_in_canary_name(ingress), CANARY_SUFFIX]
            .concat()
    }

    /// Whether an owner reference is to an earlier Rollout of this name. Files have no uids.
    pub(crate) fn has_other_uid_than(&self, owner: Json) -> bool {
        self.meta.uid().zip(owner.get("uid").non_empty()).is_some_and(|(own, other)| own != other)
    }
}

/// Whether a Rollout has an nginx or ALB router. Only the wrong types on the way to them are reported.
pub(crate) fn routes_through_ingresses(object: Json, findings: &mut Findings) -> bool {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Outline {
        spec: Spec<CanaryOutline>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct CanaryOutline {
        traffic_routing: Routers,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Routers {
        nginx: Option<IgnoredAny>,
        alb: Option<IgnoredAny>,
    }

    object.decode(&Path::ROOT, findings).is_some_and(|Outline { spec }| {
        let Routers { nginx, alb } = spec.strategy.canary.traffic_routing;
        nginx.is_some() || alb.is_some()
    })
}

/// The controlling owner reference, if it is to a Rollout.
pub(crate) fn controlling_rollout(meta: ObjectMeta<'_>) -> Option<Json<'_>> {
    meta.controller().filter(|owner| owner.get("kind").text() == ROLLOUT.kind)
}

fn cut(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::yaml;

    #[rstest]
    #[case::whole(239, "-public-canary")]
    #[case::one_over(240, "-publi-canary")]
    #[case::only_the_dash(245, "--canary")]
    #[case::not_even_the_dash(246, "-canary")]
    fn canary_names_are_cut(#[case] name_bytes: usize, #[case] ending: &str) {
        let name = "r".repeat(name_bytes);
        let rollout = Rollout::stored(yaml(&format!("metadata: {{name: {name}}}")));
        assert_eq!(rollout.canary_name("public"), name + ending);
    }
}
