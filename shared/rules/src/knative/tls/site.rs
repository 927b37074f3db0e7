//! The parts of a route that decide its hosts.

use std::collections::BTreeMap;

use super::Tls;
use crate::knative::SERVICE_LABEL;
use crate::knative::domains::Domains;
use crate::knative::placeholder::Origin;
use crate::knative::route::{Kind, Route};
use crate::knative::template::{Scope, Template};
use crate::kube::names;

const CLUSTER_LOCAL: &str = "cluster-local";
pub(super) const OLD_VISIBILITY_LABEL: &str = "serving.knative.dev/visibility";

pub(super) struct Site<'a> {
    pub(super) route: Route<'a>,
    labels: BTreeMap<&'a str, &'a str>,
    /// Each tag once, in the order written. Invalid ones are left to `knative-route`.
    pub(super) tags: Vec<(Origin, &'a str)>,
    /// Only the keys count. A `BTreeSet` would be one more type of map in the module.
    tag_set: BTreeMap<&'a str, &'a str>,
}

/// One name of a route, as a client and as the cluster know it.
pub(super) struct Host {
    pub(super) origin: Origin,
    pub(super) short_name: String,
    pub(super) name: String,
}

impl<'a> Site<'a> {
    pub(super) fn of(route: Route<'a>) -> Self {
        let mut labels = route.meta.labels().text_map();
        if route.kind == Kind::Service {
            labels.insert(SERVICE_LABEL, route.name);
        }
        let mut tag_set = BTreeMap::new();
        let tags = route
            .traffic
            .items()
            .enumerate()
            .map(|(index, entry)| (Origin::Tag(index), entry.get("tag").text()));
        let tags = tags
            .filter(|(_, tag)| names::is_dns_1035_label(tag) && tag_set.insert(*tag, "").is_none())
            .collect();
        Self { route, labels, tags, tag_set }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.tag_set == other.tag_set
            && self.labels == other.labels
            && self.route.meta.annotations().text_map() == other.route.meta.annotations().text_map()
    }

    pub(super) fn is_cluster_local_by(&self, label: &str) -> bool {
        self.labels.get(label) == Some(&CLUSTER_LOCAL)
    }

    pub(super) fn public_domain<'d>(&self, settings: &Tls, domains: &'d Domains) -> Option<&'d str> {
        if self.is_cluster_local_by(&settings.visibility_label) {
            return None;
        }
        domains.public_domain(&self.labels, &settings.cluster_domain)
    }

    /// What the domain template sees.
    pub(super) fn scope<'s>(
        &'s self,
        settings: &'a Tls,
        namespace: &'a str,
        domain: &'a str,
    ) -> Scope<'s, 'a> {
        let annotations = self.route.meta.annotations();
        Scope::Domain {
            namespace,
            domain,
            annotations,
            labels: &self.labels,
            hidden_label: &settings.visibility_label,
        }
    }

    /// The hosts outside the cluster's domain. Without a tag template, tags have none.
    pub(super) fn hosts<'s>(
        &'s self,
        settings: &'s Tls,
        domain_template: &'s Template,
        tag_template: Option<&'s Template>,
    ) -> impl Iterator<Item = Host> {
        let tagged =
            self.tags.iter().map_while(move |(origin, tag)| Some((*origin, tag_template?.fill(tag))));
        std::iter::once((Origin::Name, self.route.name.to_owned()))
            .chain(tagged)
            .map(|(origin, short_name)| Host { origin, name: domain_template.fill(&short_name), short_name })
            .filter(|host| !host.name.ends_with(&settings.cluster_domain))
    }
}
