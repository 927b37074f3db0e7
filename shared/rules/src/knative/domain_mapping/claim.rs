//! The ClusterDomainClaim that gives a domain to one namespace.

use crate::cluster::Resource;
use crate::knative::change::Change;
use crate::knative::config_map::Answer;
use crate::knative::metadata::NAME_AT;
use crate::knative::route_settings::RouteSettings;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, Lookups, Severity, kinds};

rules! {
    /// A new DomainMapping's domain is claimed for its namespace, or Knative may claim it.
    ///
    /// A ClusterDomainClaim gives each domain to one namespace, and without it the mapping stays at
    /// `DomainAlreadyClaimed`. Knative makes the claim only if `config-network` has
    /// `autocreate-cluster-domain-claims`. `onMissingReference` decides whether a missing claim rejects, and
    /// `onNameTaken` whether another namespace's does.
    ///
    /// ```diff
    ///  kind: DomainMapping
    ///  metadata: {name: shop.example.com, namespace: shop}
    ///  ---
    ///  kind: ClusterDomainClaim
    ///  metadata: {name: shop.example.com}
    ///  spec:
    /// -  namespace: billing
    /// +  namespace: shop
    /// ```
    DOMAIN_CLAIM = "knative/domain-claim";
}

const CLAIM: Resource = kinds::KNATIVE_DOMAIN_CLAIM.reading(&["spec.namespace"]);

pub(in crate::knative) fn check(
    change: &Change,
    on_taken: Severity,
    settings: &RouteSettings,
    lookups: &mut Lookups,
    findings: &mut Findings,
) {
    // The name cannot change, and an update is not held up for what it cannot repair.
    if change.old.is_some() {
        return;
    }
    let (domain, namespace) = (change.name(), change.namespace);
    match lookups.get(&CLAIM, "", domain, &NAME_AT, findings) {
        Reference::Found(claim) => {
            let owner = claim.at("spec.namespace").text();
            if owner != namespace {
                findings
                    .duplicate(
                        &DOMAIN_CLAIM,
                        &NAME_AT,
                        format_args!("ClusterDomainClaim `{domain}` gives the domain to namespace `{owner}`, so the mapping would never become ready"),
                    )
                    .severity(on_taken)
                    .help(format_args!("use another domain, or have the claim's `spec.namespace` changed to `{namespace}`"));
            }
        }
        Reference::Absent if needs_claim(settings, lookups, findings) => findings
            .not_found(
                &DOMAIN_CLAIM,
                &NAME_AT,
                format_args!("ClusterDomainClaim `{domain}` does not exist, so the mapping would not become ready"),
            )
            .severity(lookups.severity_of_absent_configuration(&CLAIM, settings.on_missing_reference))
            .help(format_args!(
                "create it with `spec.namespace: {namespace}`, or set `autocreate-cluster-domain-claims` to `true` in `config-network`"
            )),
        Reference::Absent | Reference::Unknown => {}
    }
}

/// Whether Knative is known not to make a missing claim. By default it does not.
fn needs_claim(settings: &RouteSettings, lookups: &mut Lookups, findings: &mut Findings) -> bool {
    match settings.find_network(lookups, findings) {
        Answer::Found(network) => !network.creates_domain_claims,
        Answer::Absent => true,
        Answer::Unknown => false,
    }
}
