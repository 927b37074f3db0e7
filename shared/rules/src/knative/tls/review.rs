//! The steps of one request. Lookups come in a fixed order, each only if it is still needed:
//! `config-domain`, the main placeholder, `config-network`, the tags' placeholders, the Certificates.

use std::fmt::Display;

use super::certificates::{CERTIFICATE, Certificates};
use super::coverage::Coverage;
use super::fault::Fault;
use super::settings::TlsSettings;
use super::site::{Host, OLD_VISIBILITY_LABEL, Site};
use crate::knative::change::Change;
use crate::knative::config_map::Lack;
use crate::knative::metadata::{LABELS_AT, NAME_AT, ROUTE_LABEL};
use crate::knative::network::Network;
use crate::knative::placeholder::{CORE_SERVICE, Origin, tag_template};
use crate::knative::template::{Scope, Template};
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, Lookups};

rules! {
    /// A public route does not count on the label `serving.knative.dev/visibility`.
    ///
    /// Old releases of Knative kept a route with this label inside the cluster. Today's releases ignore it,
    /// so a route that was meant to be private is public. This is a warning. For an old release, set
    /// `visibilityLabel`.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    labels:
    /// -    serving.knative.dev/visibility: cluster-local
    /// +    networking.knative.dev/visibility: cluster-local
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork: {external-domain-tls: Enabled}
    /// ```
    IGNORED_VISIBILITY_LABEL = "knative/ignored-visibility-label";
}

/// Each host takes a lookup, and three are kept for the ConfigMaps and the Certificates.
const OTHER_LOOKUPS: usize = 3;
/// Bounds the work on a stored object, with room for an update that removes most of its tags.
const MAX_STORED_HOSTS: usize = 4096;

/// Stops early, with `None`, if the route has no new public host or if a ConfigMap cannot be had.
pub(super) fn run(
    settings: &TlsSettings,
    change: &Change,
    lookups: &mut Lookups,
    findings: &mut Findings,
) -> Option<()> {
    let site = Site::of(&change.new, change.is_to_service());
    let stored = change.old.as_ref().map(|old| Site::of(old, change.is_to_service()));
    if site.is_cluster_local_by(&settings.visibility_label)
        || stored.as_ref().is_some_and(|stored| site.is_same_as(stored))
    {
        return None;
    }
    let domains = settings.shared.require(&settings.domains, lookups, findings);
    let has_ignored_label = |site: &Site| site.is_cluster_local_by(OLD_VISIBILITY_LABEL);
    if matches!(domains, Err(Lack::Unseen))
        && has_ignored_label(&site)
        && !stored.as_ref().is_some_and(has_ignored_label)
    {
        report_ignored_label(&"the route would be public wherever a domain is set", settings, findings);
    }
    let domains = domains.ok()?;
    let domain = site.public_domain(settings, &domains)?;
    let stored_domain = stored.as_ref().and_then(|stored| stored.public_domain(settings, &domains));
    let certificates = Certificates::new(change.namespace, change.name(), &[Some(domain), stored_domain]);
    let mut review = Review { settings, change, certificates, lookups, findings };
    let is_name_public = review.is_public(change.name(), Origin::Name);
    if !is_name_public && site.tags.is_empty() {
        return None;
    }
    let network = settings.shared.network(review.lookups, review.findings)?;
    let mut outcome = review.judge(&site, is_name_public, domain, &network)?;
    if let Some((stored, domain)) = stored.as_ref().zip(stored_domain) {
        review.drop_shared(&mut outcome, stored, domain, &network);
    }
    outcome.report(settings, lookups, findings);
    Some(())
}

struct Outcome<'c> {
    hosts: Vec<(Host, [Option<Fault<'c>>; 2])>,
    has_ignored_label: bool,
}

impl Outcome<'_> {
    fn has_faults_at(&self, name: &str) -> bool {
        self.hosts.iter().any(|(host, faults)| faults.iter().any(Option::is_some) && host.name == name)
    }

    /// Drops the fault of this host that the stored object has too.
    fn forgive(&mut self, name: &str, stored: Fault) {
        for (_, faults) in self.hosts.iter_mut().filter(|(host, _)| host.name == name) {
            *faults = faults.map(|fault| fault.filter(|fault| fault.rule().id != stored.rule().id));
        }
    }

    fn report(&self, settings: &TlsSettings, lookups: &Lookups, findings: &mut Findings) {
        for (host, faults) in &self.hosts {
            for fault in faults.iter().flatten() {
                let mut severity = fault.severity(settings);
                if fault.may_only_await_issuing() {
                    severity = severity
                        .map(|severity| lookups.severity_of_absent_configuration(&CERTIFICATE, severity));
                }
                fault.report(host, severity, findings);
            }
        }
        if let Some((host, _)) = self.hosts.first().filter(|_| self.has_ignored_label) {
            report_ignored_label(&format_args!("host `{}` would be public", host.name), settings, findings);
        }
    }
}

fn report_ignored_label(effect: &dyn Display, settings: &TlsSettings, findings: &mut Findings) {
    findings
        .risky(
            &IGNORED_VISIBILITY_LABEL,
            &LABELS_AT.key(OLD_VISIBILITY_LABEL),
            format_args!("Knative ignores this label, so {effect}"),
        )
        .help(format_args!("use the label `{}`", settings.visibility_label));
}

struct Review<'r, 'c> {
    settings: &'r TlsSettings,
    change: &'r Change<'r>,
    certificates: Certificates<'r, 'c>,
    lookups: &'r mut Lookups<'c>,
    findings: &'r mut Findings,
}

impl<'c> Review<'_, 'c> {
    fn judge(
        &mut self,
        site: &Site,
        is_name_public: bool,
        domain: &str,
        network: &Network,
    ) -> Option<Outcome<'c>> {
        let scope = site.scope(self.settings, self.change.namespace, domain);
        let domain_template =
            Template::parse_or_warn(&network.domain_template, &scope, &NAME_AT, self.findings)?;
        let tag_template = site
            .tags
            .first()
            .and_then(|(first, _)| tag_template(network, site.metadata.name, *first, self.findings));
        let mut hosts = site.hosts(self.settings, &domain_template, tag_template.as_ref());
        let public: Vec<_> = hosts
            .by_ref()
            .take(self.lookups.limit().saturating_sub(OTHER_LOOKUPS))
            .filter(|host| match host.origin {
                Origin::Name => is_name_public,
                tag @ Origin::Tag(_) => self.is_public(&host.short_name, tag),
            })
            .collect();
        if let Some(first_left_out) = hosts.next() {
            first_left_out.origin.with_path(|at| self.lookups.run_out(at, self.findings));
        }
        let coverage = Coverage::of(site.metadata, domain, network, self.settings);
        let judged = public.into_iter().map(|host| {
            let faults = coverage.faults(&host.name, &mut self.certificates, self.lookups, self.findings);
            (host, faults)
        });
        Some(Outcome {
            hosts: judged.collect(),
            has_ignored_label: site.is_cluster_local_by(OLD_VISIBILITY_LABEL),
        })
    }

    /// An update is not held up for a fault that it does not bring. Only hosts with a fault are looked up.
    fn drop_shared(&mut self, outcome: &mut Outcome, stored: &Site, domain: &str, network: &Network) {
        let scope = stored.scope(self.settings, self.change.namespace, domain);
        let Some(domain_template) = Template::parse(&network.domain_template, &scope) else { return };
        let tag_template =
            Template::parse(&network.tag_template, &Scope::Tag { route_name: stored.metadata.name });
        let coverage = Coverage::of(stored.metadata, domain, network, self.settings);
        let had_ignored_label = stored.is_cluster_local_by(OLD_VISIBILITY_LABEL);
        for host in
            stored.hosts(self.settings, &domain_template, tag_template.as_ref()).take(MAX_STORED_HOSTS)
        {
            let matters =
                (had_ignored_label && outcome.has_ignored_label) || outcome.has_faults_at(&host.name);
            if matters && self.is_public(&host.short_name, Origin::Name) {
                outcome.has_ignored_label &= !had_ignored_label;
                let faults = coverage.faults(&host.name, &mut self.certificates, self.lookups, self.findings);
                faults.into_iter().flatten().for_each(|fault| outcome.forgive(&host.name, fault));
            }
        }
    }

    /// A label on its placeholder makes one name private. With no answer, the name is skipped too.
    fn is_public(&mut self, short_name: &str, origin: Origin) -> bool {
        let namespace = self.change.namespace;
        match origin.with_path(|at| self.lookups.get(&CORE_SERVICE, namespace, short_name, at, self.findings))
        {
            Reference::Found(placeholder) => {
                let meta = ObjectMeta::of(placeholder);
                meta.label(ROUTE_LABEL) != Some(self.change.name())
                    || meta.label(&self.settings.visibility_label).is_none_or(str::is_empty)
            }
            Reference::Absent => true,
            Reference::Unknown => false,
        }
    }
}
