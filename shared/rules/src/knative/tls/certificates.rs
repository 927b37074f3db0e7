//! The Knative Certificates that could serve a route.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::cluster::{Index, Listing, Resource};
use crate::knative::metadata::{NAME_AT, ROUTE_LABEL, TextMap};
use crate::knative::status::Status;
use crate::kube::ObjectMeta;
use crate::{Findings, Json, Lookups, kinds};

const WILDCARD_LABEL: &str = "networking.knative.dev/wildcardDomain";

pub(super) const CERTIFICATE: Resource =
    kinds::KNATIVE_CERTIFICATE.reading(&["spec.dnsNames", "status.observedGeneration", "status.conditions"]);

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

#[derive(Default, Deserialize)]
#[serde(default)]
struct Certificate<'a> {
    #[serde(borrow)]
    metadata: CertificateMetadata<'a>,
    spec: CertificateSpec<'a>,
    status: Status<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CertificateMetadata<'a> {
    name: &'a str,
    generation: i64,
    labels: TextMap<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CertificateSpec<'a> {
    #[serde(borrow)]
    dns_names: Vec<&'a str>,
}

impl Certificate<'_> {
    fn has_label(&self, label: &str, value: &str) -> bool {
        self.metadata.labels.get(label) == Some(&value)
    }

    /// A status that is older than the spec may be about other names.
    fn is_ready(&self) -> bool {
        self.status.is_ready() && self.status.observed_generation == self.metadata.generation
    }
}

/// What the Certificates that exist do for a host.
pub(super) enum Cover<'c> {
    Covered,
    /// Knative picks the wildcard of this name, and it does not serve the host.
    UnusableWildcard {
        certificate: &'c str,
        /// It would serve the host once it is issued.
        is_unissued: bool,
    },
    /// Knative will order a certificate.
    Unordered,
}

/// Listed when a host first needs them, and only once.
pub(super) struct Certificates<'r, 'c> {
    namespace: &'r str,
    route_name: &'r str,
    keys: BTreeSet<String>,
    has_asked: bool,
    listed: Option<Vec<Certificate<'c>>>,
}

impl<'r, 'c> Certificates<'r, 'c> {
    /// Those of a route, and the wildcards of each domain that will be asked about.
    pub(super) fn new(namespace: &'r str, route_name: &'r str, domains: &[Option<&str>]) -> Self {
        let wildcards = domains.iter().flatten().map(|domain| key(WILDCARD_LABEL, domain));
        let keys = wildcards.chain([key(ROUTE_LABEL, route_name)]).collect();
        Self { namespace, route_name, keys, has_asked: false, listed: None }
    }

    /// Returns `None` if the lookup failed; a finding already says so.
    pub(super) fn cover(
        &mut self,
        host: &str,
        domain: &str,
        lookups: &mut Lookups<'c>,
        findings: &mut Findings,
    ) -> Option<Cover<'c>> {
        if !self.has_asked {
            self.has_asked = true;
            let having = Some((&BY_DOMAIN_OR_ROUTE, &self.keys));
            let listing = Listing { resource: &CERTIFICATE, namespace: Some(self.namespace), having };
            let objects = lookups.list(&listing, &NAME_AT, findings);
            self.listed = objects.map(|objects| objects.into_iter().map(Json::decode_leniently).collect());
        }
        let listed = self.listed.as_deref()?;
        let is_own_and_serves = |certificate: &Certificate| {
            certificate.has_label(ROUTE_LABEL, self.route_name)
                && certificate.is_ready()
                && certificate.spec.dns_names.contains(&host)
        };
        Some(match wildcard_cover(listed, host, domain) {
            Cover::Unordered if listed.iter().any(is_own_and_serves) => Cover::Covered,
            cover => cover,
        })
    }
}

/// Knative takes any name with the host's parent for a wildcard, though only a real one is valid for it.
fn wildcard_cover<'c>(certificates: &[Certificate<'c>], host: &str, domain: &str) -> Cover<'c> {
    let parent = parent_of(host);
    let covers = |name: &&str| *name == host || name.strip_prefix("*.") == parent;
    let mut candidates = certificates.iter().filter(|certificate| {
        certificate.has_label(WILDCARD_LABEL, domain)
            && certificate.spec.dns_names.iter().any(|name| parent_of(name) == parent)
    });
    let mut covering = candidates.clone().filter(|candidate| candidate.spec.dns_names.iter().any(covers));
    if covering.clone().any(Certificate::is_ready) {
        return Cover::Covered;
    }
    let is_unissued = covering.any(|candidate| !candidate.status.has_failed());
    candidates.next().map_or(Cover::Unordered, |first| Cover::UnusableWildcard {
        certificate: first.metadata.name,
        is_unissued,
    })
}

fn parent_of(name: &str) -> Option<&str> {
    name.split_once('.').map(|(_, parent)| parent)
}
