//! The Knative Certificates that could serve a route.

use std::collections::BTreeSet;

use crate::cluster::{Index, Listing, Resource};
use crate::knative::ROUTE_LABEL;
use crate::knative::route::{NAME_AT, readiness};
use crate::kube::ObjectMeta;
use crate::{Findings, Json, Lookups};

const WILDCARD_LABEL: &str = "networking.knative.dev/wildcardDomain";

const CERTIFICATE: Resource = Resource {
    api_version: "networking.internal.knative.dev/v1alpha1",
    kind: "Certificate",
    fields: &["spec.dnsNames", "status.observedGeneration", "status.conditions"],
};

const BY_DOMAIN_OR_ROUTE: Index = Index {
    name: "wildcard-domain-or-route",
    keys: |certificate| {
        let meta = ObjectMeta::of(certificate);
        [WILDCARD_LABEL, ROUTE_LABEL]
            .iter()
            .filter_map(|label| Some(key(label, meta.label(label)?)))
            .collect()
    },
};

fn key(label: &str, value: &str) -> String {
    [label, value].join("=")
}

/// What the Certificates that exist do for a host.
pub(super) enum Cover<'c> {
    Covered,
    /// Knative picks the wildcard of this name, and it does not serve the host.
    UnusableWildcard(&'c str),
    /// Knative will order a certificate.
    Unordered,
}

/// Listed when a host first needs them, and only once.
pub(super) struct Certificates<'r, 'c> {
    namespace: &'r str,
    route_name: &'r str,
    keys: BTreeSet<String>,
    has_asked: bool,
    listed: Option<Vec<Json<'c>>>,
}

impl<'r, 'c> Certificates<'r, 'c> {
    /// Those of a route, and the wildcards of each domain that will be asked about.
    pub(super) fn new(namespace: &'r str, route_name: &'r str, domains: &[Option<&str>]) -> Self {
        let mut keys = BTreeSet::new();
        keys.insert(key(ROUTE_LABEL, route_name));
        keys.extend(domains.iter().flatten().map(|domain| key(WILDCARD_LABEL, domain)));
        Self { namespace, route_name, keys, has_asked: false, listed: None }
    }

    /// `None` has been reported.
    pub(super) fn cover(
        &mut self,
        host: &str,
        domain: &str,
        lookups: &mut Lookups<'c>,
        findings: &mut Findings,
    ) -> Option<Cover<'c>> {
        if !std::mem::replace(&mut self.has_asked, true) {
            let having = Some((&BY_DOMAIN_OR_ROUTE, &self.keys));
            let listing = Listing { resource: &CERTIFICATE, namespace: Some(self.namespace), having };
            self.listed = lookups.list(&listing, &NAME_AT, findings);
        }
        let listed = self.listed.as_deref()?;
        let is_own_and_serves =
            |certificate: Json| is_ready(certificate) && dns_names(certificate).any(|name| name == host);
        Some(match wildcard_cover(listed, host, domain) {
            Cover::Unordered if labelled(listed, ROUTE_LABEL, self.route_name).any(is_own_and_serves) => {
                Cover::Covered
            }
            cover => cover,
        })
    }
}

/// Knative takes any name beside the host for a wildcard, though only a real one is valid for it.
fn wildcard_cover<'c>(certificates: &[Json<'c>], host: &str, domain: &str) -> Cover<'c> {
    let parent = parent_of(host);
    let covers = |name: &str| name == host || name.strip_prefix("*.") == parent;
    let mut cover = Cover::Unordered;
    for candidate in labelled(certificates, WILDCARD_LABEL, domain) {
        if dns_names(candidate).any(|name| parent_of(name) == parent) {
            if is_ready(candidate) && dns_names(candidate).any(covers) {
                return Cover::Covered;
            }
            if matches!(cover, Cover::Unordered) {
                cover = Cover::UnusableWildcard(ObjectMeta::of(candidate).name());
            }
        }
    }
    cover
}

fn labelled<'c>(certificates: &[Json<'c>], label: &str, value: &str) -> impl Iterator<Item = Json<'c>> {
    certificates
        .iter()
        .copied()
        .filter(move |certificate| ObjectMeta::of(*certificate).label(label) == Some(value))
}

fn dns_names(certificate: Json<'_>) -> impl Iterator<Item = &str> {
    certificate.at("spec.dnsNames").items().map(Json::text)
}

fn parent_of(name: &str) -> Option<&str> {
    name.split_once('.').map(|(_, parent)| parent)
}

/// A status that is older than the spec may be about other names.
fn is_ready(certificate: Json) -> bool {
    let generation = |path| certificate.at(path).int().unwrap_or(0);
    readiness(certificate) == "True"
        && generation("status.observedGeneration") == generation("metadata.generation")
}
