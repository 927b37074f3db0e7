//! The parts of a route that decide its hosts.

use std::collections::BTreeSet;

use super::settings::TlsSettings;
use crate::knative::change::Object;
use crate::knative::domains::Domains;
use crate::knative::metadata::{Metadata, SERVICE_LABEL, TextMap};
use crate::knative::placeholder::Origin;
use crate::knative::target::targets_of;
use crate::knative::template::{Scope, Template};
use crate::kube::names;

const CLUSTER_LOCAL: &str = "cluster-local";
pub(super) const OLD_VISIBILITY_LABEL: &str = "serving.knative.dev/visibility";

pub(super) struct Site<'a> {
    pub(super) metadata: &'a Metadata<'a>,
    /// The labels of the Route, even if the object is the Service that makes it.
    labels: TextMap<'a>,
    /// Each tag once, in the order written. Invalid ones are left to `knative-route`.
    pub(super) tags: Vec<(Origin, &'a str)>,
    tag_set: BTreeSet<&'a str>,
}

/// One name of a route, as a client and as the cluster know it.
pub(super) struct Host {
    pub(super) origin: Origin,
    pub(super) short_name: String,
    pub(super) name: String,
}

impl<'a> Site<'a> {
    pub(super) fn of(object: &'a Object<'a>, is_service: bool) -> Self {
        let metadata = &object.metadata;
        let mut labels = metadata.labels.clone();
        if is_service {
            labels.insert(SERVICE_LABEL, metadata.name);
        }
        let mut tag_set = BTreeSet::new();
        let tags = targets_of(object)
            .enumerate()
            .map(|(index, target)| (Origin::Tag(index), target.tag))
            .filter(|(_, tag)| names::is_dns_1035_label(tag) && tag_set.insert(*tag))
            .collect();
        Self { metadata, labels, tags, tag_set }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.tag_set == other.tag_set
            && self.labels == other.labels
            && self.metadata.annotations == other.metadata.annotations
    }

    pub(super) fn is_cluster_local_by(&self, label: &str) -> bool {
        self.labels.get(label) == Some(&CLUSTER_LOCAL)
    }

    pub(super) fn public_domain<'d>(&self, settings: &TlsSettings, domains: &'d Domains) -> Option<&'d str> {
        if self.is_cluster_local_by(&settings.visibility_label) {
            return None;
        }
        domains.public_domain(&self.labels, &settings.cluster_domain)
    }

    /// What the domain template sees.
    pub(super) fn scope<'s>(
        &'s self,
        settings: &'a TlsSettings,
        namespace: &'a str,
        domain: &'a str,
    ) -> Scope<'s, 'a> {
        Scope::Domain {
            namespace,
            domain,
            annotations: &self.metadata.annotations,
            labels: &self.labels,
            hidden_label: &settings.visibility_label,
        }
    }

    /// The hosts outside the cluster's domain. Without a tag template, tags have none.
    pub(super) fn hosts<'s>(
        &'s self,
        settings: &'s TlsSettings,
        domain_template: &'s Template,
        tag_template: Option<&'s Template>,
    ) -> impl Iterator<Item = Host> {
        let tagged =
            self.tags.iter().map_while(move |(origin, tag)| Some((*origin, tag_template?.fill(tag))));
        std::iter::once((Origin::Name, self.metadata.name.to_owned()))
            .chain(tagged)
            .map(|(origin, short_name)| Host { origin, name: domain_template.fill(&short_name), short_name })
            .filter(|host| !host.name.ends_with(&settings.cluster_domain))
    }
}
