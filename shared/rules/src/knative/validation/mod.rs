//! What `knative-route` checks: first the object alone, then what it refers to.

mod metadata;
mod networking;
mod short_names;
mod targets;
mod traffic;

use std::collections::BTreeSet;

use super::config::Config;
use super::route::{Change, Kind};
use super::target::Target;
use crate::settings::{DENY_OR_WARN, WARN_OR_DENY};
use crate::{Cluster, Findings, InvalidSettings, Lookups, Settings, Severity};
use networking::AllowedClasses;

/// The settings of `knative-route`.
pub struct Validation {
    allowed_classes: AllowedClasses,
    on_failed_target: Severity,
    on_name_taken: Severity,
    allows_foreign_revisions: bool,
    config: Config,
}

impl Validation {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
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
            config: Config::configure(settings)?,
        })
    }

    /// Reports what Knative would refuse, or would admit and then fail to reconcile.
    pub fn check(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        if change.new.check_metadata_types(findings) {
            metadata::check(change, findings);
            networking::check(&self.allowed_classes, change, findings);
        }
        traffic::check(&change.new, findings);
        if findings.rejects() || was_judged_as_service(change) {
            return;
        }
        let mut lookups = Lookups::new(cluster, self.config.on_lookup_error);
        targets::check(self, change, &mut lookups, findings);
        short_names::check(self, change, &mut lookups, findings);
    }
}

fn was_judged_as_service(change: &Change) -> bool {
    change.new.kind == Kind::Route
        && change.new.meta.controller().is_some_and(|owner| Kind::Service.is_kind_of(owner))
}

/// The values of one field that the stored object had. An update is not held up for those.
struct Stored<'a>(BTreeSet<&'a str>);

impl<'a> Stored<'a> {
    fn of(change: &Change<'a>, field: fn(Target<'a>) -> &'a str) -> Self {
        let mut values = BTreeSet::new();
        if let Some(old) = &change.old {
            values.extend(old.targets().map(field));
        }
        Self(values)
    }

    fn is_new(&self, value: &str) -> bool {
        !value.is_empty() && !self.0.contains(value)
    }
}
