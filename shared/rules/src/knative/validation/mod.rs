//! The policy `knative-route`. It checks the object alone, and then what the object refers to.

mod metadata;
mod networking;
mod short_names;
mod stored;
mod targets;
mod traffic;

use super::change::Change;
use super::domain_mapping::{claim, name, reference};
use super::route_settings::RouteSettings;
use super::{config_map, own_metadata, template};
use crate::rule::LOOKUP_RULES;
use crate::settings::{DENY_OR_WARN, WARN_OR_DENY};
use crate::{
    Cluster, Findings, InvalidSettings, Patch, Policy, Request, RuleSet, Rulebook, Settings, Severity, kinds,
};
use networking::AllowedClasses;
use short_names::ShortNames;
use targets::Strictness;

/// Refuses a Route, Service or DomainMapping whose traffic could not be routed.
pub struct KnativeRoute {
    allowed_classes: AllowedClasses,
    on_failed_target: Severity,
    on_name_taken: Severity,
    allows_foreign_revisions: bool,
    shared: RouteSettings,
    cluster_domain: String,
}

impl Rulebook for KnativeRoute {
    const RULES: &'static [RuleSet] = &[
        own_metadata::RULES,
        metadata::RULES,
        traffic::RULES,
        networking::RULES,
        targets::RULES,
        short_names::RULES,
        name::RULES,
        reference::RULES,
        claim::RULES,
        template::RULES,
        config_map::RULES,
        LOOKUP_RULES,
    ];
}

impl Policy for KnativeRoute {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            allowed_classes: AllowedClasses::configure(settings)?,
            on_failed_target: settings.choice(
                "onFailedTarget",
                WARN_OR_DENY,
                "What to do when traffic goes to a Revision or Configuration that has failed.",
            )?,
            on_name_taken: settings.choice(
                "onNameTaken",
                DENY_OR_WARN,
                "What to do when another core Service has one of the route's short names, or another namespace has a DomainMapping's domain.",
            )?,
            allows_foreign_revisions: settings.flag(
                "allowForeignRevisions",
                false,
                "Let a Service send traffic to Revisions that are not its own, as Knative did before v1.21.",
            )?,
            shared: RouteSettings::configure(settings)?,
            cluster_domain: config_map::non_empty_text(
                settings,
                "clusterDomain",
                "cluster.local",
                "The cluster's DNS domain. A DomainMapping may not be under it.",
            )?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let kinds = [kinds::KNATIVE_ROUTE, kinds::KNATIVE_SERVICE, kinds::KNATIVE_DOMAIN_MAPPING];
        let change = Change::of(request, &kinds, findings)?;
        if change.kind == kinds::KNATIVE_DOMAIN_MAPPING {
            self.check_domain_mapping(&change, cluster, findings);
        } else {
            self.check(&change, cluster, findings);
        }
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        let kinds = [kinds::KNATIVE_ROUTE, kinds::KNATIVE_SERVICE, kinds::KNATIVE_DOMAIN_MAPPING];
        Change::of(request, &kinds, &mut Findings::keeping(0)).is_some()
    }
}

impl KnativeRoute {
    /// Reports what Knative would refuse, or would admit and then fail to reconcile.
    pub(crate) fn check(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        if change.new.check_metadata_types(findings) {
            own_metadata::check(change, findings);
            metadata::check(change, findings);
            networking::check(&self.allowed_classes, change, findings);
        }
        traffic::check(change, findings);
        if findings.settles_verdict() || change.is_made_by_service() {
            return;
        }
        let mut lookups = self.shared.lookups(cluster);
        let strictness = Strictness {
            on_missing: self.shared.on_missing_reference,
            on_failed: self.on_failed_target,
            allows_foreign_revisions: self.allows_foreign_revisions,
        };
        targets::check(strictness, change, &mut lookups, findings);
        ShortNames { change, on_taken: self.on_name_taken }.check(&self.shared, &mut lookups, findings);
    }

    fn check_domain_mapping(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        if change.new.check_metadata_types(findings) {
            name::check(&change.new.metadata, &self.cluster_domain, findings);
            metadata::check_recorded_users(change, &|old| reference::has_same_spec(change, old), findings);
            networking::check(&self.allowed_classes, change, findings);
        }
        reference::check_form(change, findings);
        if findings.settles_verdict() {
            return;
        }
        let mut lookups = self.shared.lookups(cluster);
        reference::check_target(change, self.shared.on_missing_reference, &mut lookups, findings);
        claim::check(change, self.on_name_taken, &self.shared, &mut lookups, findings);
    }
}
