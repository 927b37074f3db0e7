//! Reads a Rollout's canary strategy, and derives the names that its controller derives.
//!
//! The controller re-encodes a Rollout before it looks, so `""` and `[]` mean unset.

use std::collections::BTreeSet;

use super::DEFAULT_ALB_PREFIX;
use crate::cluster::Resource;
use crate::kube::{ObjectMeta, names};
use crate::{Json, Path};

pub(super) const ROLLOUT: Resource = Resource {
    api_version: "argoproj.io/v1alpha1",
    kind: "Rollout",
    fields: &["spec.strategy.canary.stableService", "spec.strategy.canary.trafficRouting"],
};

pub(super) const CANARY: Path = Path::new("spec.strategy.canary");
pub(super) const ROUTING: Path = Path::new("spec.strategy.canary.trafficRouting");
pub(super) const CANARY_SUFFIX: &str = "-canary";
const MAX_CANARY_STEM_BYTES: usize = names::MAX_SUBDOMAIN_BYTES - CANARY_SUFFIX.len();

#[derive(Clone, Copy)]
pub(super) struct Rollout<'a> {
    pub(super) meta: ObjectMeta<'a>,
    pub(super) name: &'a str,
    pub(super) canary: Json<'a>,
    pub(super) routing: Json<'a>,
    pub(super) nginx: Router<'a>,
    pub(super) alb: Router<'a>,
}

/// `trafficRouting.nginx` or `trafficRouting.alb`, which may be unset.
#[derive(Clone, Copy)]
pub(super) struct Router<'a> {
    pub(super) json: Json<'a>,
    pub(super) fields: &'static RouterFields,
}

pub(super) struct RouterFields {
    pub(super) at: Path<'static>,
    pub(super) single: &'static str,
    pub(super) list: &'static str,
    default_prefix: &'static str,
}

const NGINX: RouterFields = RouterFields {
    at: Path::new("spec.strategy.canary.trafficRouting.nginx"),
    single: "stableIngress",
    list: "stableIngresses",
    default_prefix: "nginx.ingress.kubernetes.io",
};

const ALB: RouterFields = RouterFields {
    at: Path::new("spec.strategy.canary.trafficRouting.alb"),
    single: "ingress",
    list: "ingresses",
    default_prefix: DEFAULT_ALB_PREFIX,
};

impl<'a> Router<'a> {
    pub(super) fn is_set(self) -> bool {
        self.json.is_present()
    }

    pub(super) fn prefix(self) -> &'a str {
        self.json.get("annotationPrefix").non_empty().unwrap_or(self.fields.default_prefix)
    }

    pub(super) fn single(self) -> Option<&'a str> {
        self.json.get(self.fields.single).non_empty()
    }

    pub(super) fn list(self) -> Json<'a> {
        self.json.get(self.fields.list)
    }

    pub(super) fn ingresses(self) -> impl Iterator<Item = &'a str> {
        self.single().into_iter().chain(self.list().items().filter_map(Json::non_empty))
    }
}

impl<'a> Rollout<'a> {
    pub(super) fn new(object: Json<'a>) -> Self {
        let meta = ObjectMeta::of(object);
        let canary = object.get("spec").get("strategy").get("canary");
        let routing = canary.get("trafficRouting");
        let nginx = Router { json: routing.get("nginx"), fields: &NGINX };
        let alb = Router { json: routing.get("alb"), fields: &ALB };
        Self { meta, name: meta.name(), canary, routing, nginx, alb }
    }

    pub(super) fn stable_service(&self) -> Option<&'a str> {
        self.canary.get("stableService").non_empty()
    }

    pub(super) fn root_service(&self) -> Option<&'a str> {
        self.alb.json.get("rootService").non_empty()
    }

    /// The service whose `actions.` annotation carries the weights.
    pub(super) fn action_service(&self) -> Option<&'a str> {
        self.root_service().or_else(|| self.stable_service())
    }

    pub(super) fn managed_routes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.routing.get("managedRoutes").items().map(|route| route.get("name").text())
    }

    pub(super) fn has_managed_routes(&self) -> bool {
        self.managed_routes().next().is_some()
    }

    pub(super) fn route_names(&self) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        names.extend(self.managed_routes());
        names
    }

    /// The part of an nginx Ingress's name that survives in its canary's name.
    pub(super) fn kept_in_canary_name<'i>(&self, ingress: &'i str) -> &'i str {
        cut(ingress, MAX_CANARY_STEM_BYTES.saturating_sub(self.name.len() + 1))
    }

    /// The name of the copy that the controller makes of an nginx Ingress.
    pub(super) fn canary_name(&self, ingress: &str) -> String {
        let dash = if self.name.len() < MAX_CANARY_STEM_BYTES { "-" } else { "" };
        [cut(self.name, MAX_CANARY_STEM_BYTES), dash, self.kept_in_canary_name(ingress), CANARY_SUFFIX]
            .concat()
    }

    /// Whether an owner reference is to an earlier Rollout of this name. Files have no uids.
    pub(super) fn has_other_uid_than(&self, owner: Json) -> bool {
        self.meta.uid().zip(owner.get("uid").non_empty()).is_some_and(|(own, other)| own != other)
    }
}

/// The controlling owner reference, if it is to a Rollout.
pub(super) fn controlling_rollout(meta: ObjectMeta<'_>) -> Option<Json<'_>> {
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
        let rollout = Rollout::new(yaml(&format!("metadata: {{name: {name}}}")));
        assert_eq!(rollout.canary_name("public"), name + ending);
    }
}
