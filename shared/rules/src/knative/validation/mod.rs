//! The policy `knative-route`. It checks the object alone, and then what the object refers to.

mod metadata;
mod networking;
mod short_names;
mod stored;
mod targets;
mod traffic;

use super::change::Change;
use super::route_settings::RouteSettings;
use super::{config_map, own_metadata, template};
use crate::rule::LOOKUP_RULES;
use crate::settings::{DENY_OR_WARN, WARN_OR_DENY};
use crate::{
    Cluster, Findings, InvalidSettings, Lookups, Patch, Policy, Request, RuleSet, Rulebook, Settings,
    Severity, kinds,
};
use networking::AllowedClasses;
use short_names::ShortNames;
use targets::Strictness;

/// Refuses a Route or Service whose traffic could not be routed.
pub struct KnativeRoute {
    allowed_classes: AllowedClasses,
    on_failed_target: Severity,
    on_name_taken: Severity,
    allows_foreign_revisions: bool,
    shared: RouteSettings,
}

impl Rulebook for KnativeRoute {
    const RULES: &'static [RuleSet] = &[
        own_metadata::RULES,
        metadata::RULES,
        traffic::RULES,
        networking::RULES,
        targets::RULES,
        short_names::RULES,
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
                "What to do when another core Service has one of the route's short names.",
            )?,
            allows_foreign_revisions: settings.flag(
                "allowForeignRevisions",
                false,
                "Let a Service send traffic to Revisions that are not its own, as Knative did before v1.21.",
            )?,
            shared: RouteSettings::configure(settings)?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let change = Change::of(request, &[kinds::KNATIVE_ROUTE, kinds::KNATIVE_SERVICE], findings)?;
        self.check(&change, cluster, findings);
        None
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
        if findings.rejects() || change.is_made_by_service() {
            return;
        }
        let mut lookups = Lookups::new(cluster, self.shared.on_lookup_error);
        let strictness = Strictness {
            on_missing: self.shared.on_missing_reference,
            on_failed: self.on_failed_target,
            allows_foreign_revisions: self.allows_foreign_revisions,
        };
        targets::check(strictness, change, &mut lookups, findings);
        ShortNames { change, on_taken: self.on_name_taken }.check(&self.shared, &mut lookups, findings);
    }
}
