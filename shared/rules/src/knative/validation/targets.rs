//! The Configurations and Revisions that traffic goes to. One bad target stops the whole route,
//! even at 0 percent.

use std::fmt::Display;

use super::{Stored, Validation};
use crate::cluster::Resource;
use crate::knative::SERVICE_LABEL;
use crate::knative::route::{Change, Kind, TRAFFIC_AT, readiness};
use crate::knative::rules::{FAILED_TARGET, FOREIGN_REVISION, MISSING_TARGET};
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::{Findings, Json, Lookups, Path};

const CONFIGURATION_LABEL: &str = "serving.knative.dev/configuration";

const CONFIGURATION: Resource = Resource {
    api_version: "serving.knative.dev/v1",
    kind: "Configuration",
    fields: &["status.conditions.type", "status.conditions.status", "status.latestReadyRevisionName"],
};
const REVISION: Resource = Resource {
    api_version: "serving.knative.dev/v1",
    kind: "Revision",
    fields: &["status.conditions.type", "status.conditions.status"],
};

pub(super) fn check(settings: &Validation, change: &Change, lookups: &mut Lookups, findings: &mut Findings) {
    let configurations = Stored::of(change, |target| target.configuration);
    let revisions = Stored::of(change, |target| target.revision);
    let mut targets = Targets {
        settings,
        namespace: change.namespace,
        upcoming_revision: upcoming_revision(change),
        own_configuration: (change.new.kind == Kind::Service).then_some(change.new.name),
        service: service_of(change).filter(|_| !settings.allows_foreign_revisions),
        lookups,
        findings,
    };
    for (index, target) in change.new.targets().enumerate() {
        let at = TRAFFIC_AT.index(index);
        if configurations.is_new(target.configuration) {
            targets.check_configuration(target.configuration, &at.field("configurationName"));
        }
        if revisions.is_new(target.revision) {
            targets.check_revision(target.revision, &at.field("revisionName"));
        }
    }
}

/// The Revision that a Service is about to make, where its name can be known.
fn upcoming_revision(change: &Change) -> Option<String> {
    let route = &change.new;
    match route.object.at("spec.template.metadata.name").non_empty() {
        _ if route.kind == Kind::Route => None,
        Some(name) => Some(name.to_owned()),
        None => change.old.is_none().then(|| [route.name, "-00001"].concat()),
    }
}

fn service_of<'a>(change: &Change<'a>) -> Option<&'a str> {
    let service = match change.new.kind {
        Kind::Service => change.new.name,
        Kind::Route => change.new.meta.label(SERVICE_LABEL)?,
    };
    (!service.is_empty()).then_some(service)
}

struct Targets<'r, 'c> {
    settings: &'r Validation,
    namespace: &'r str,
    upcoming_revision: Option<String>,
    /// A Service makes the Configuration of its name whenever that is missing.
    own_configuration: Option<&'r str>,
    /// The Service that every Revision must belong to.
    service: Option<&'r str>,
    lookups: &'r mut Lookups<'c>,
    findings: &'r mut Findings,
}

impl<'c> Targets<'_, 'c> {
    fn check_configuration(&mut self, name: &str, at: &Path) {
        let subject = format_args!("Configuration `{name}`");
        let Some(configuration) = self.require(&CONFIGURATION, name, &subject, at) else { return };
        let Some(latest) = configuration.at("status.latestReadyRevisionName").non_empty() else {
            return self.check_not_failed(configuration, &subject, at);
        };
        let subject = format_args!("Revision `{latest}`, the latest ready one of Configuration `{name}`,");
        if let Some(revision) = self.require(&REVISION, latest, &subject, at) {
            self.check_not_failed(revision, &subject, at);
        }
    }

    fn check_revision(&mut self, name: &str, at: &Path) {
        let subject = format_args!("Revision `{name}`");
        let revision = if self.upcoming_revision.as_deref() == Some(name) {
            self.lookups.get(&REVISION, self.namespace, name, at, self.findings).found()
        } else {
            self.require(&REVISION, name, &subject, at)
        };
        let Some(revision) = revision else { return };
        self.check_not_failed(revision, &subject, at);
        let meta = ObjectMeta::of(revision);
        if let Some(parent) = meta.label(CONFIGURATION_LABEL).filter(|parent| !parent.is_empty())
            && self.own_configuration != Some(parent)
        {
            self.require(
                &CONFIGURATION,
                parent,
                &format_args!("Configuration `{parent}`, which made {subject},"),
                at,
            );
        }
        if let Some(service) = self.service.filter(|service| meta.label(SERVICE_LABEL) != Some(service)) {
            self.findings
                .forbidden(
                    &FOREIGN_REVISION,
                    at,
                    format_args!(
                        "{subject} does not belong to Service `{service}`, so Knative would not route to it"
                    ),
                )
                .help(
                    "name one of the Service's own Revisions, or split the traffic with a Route of your own",
                );
        }
    }

    /// Gets an object, and reports it if it does not exist.
    fn require(
        &mut self,
        resource: &'static Resource,
        name: &str,
        subject: &dyn Display,
        at: &Path,
    ) -> Option<Json<'c>> {
        let namespace = self.namespace;
        let reference = self.lookups.get(resource, namespace, name, at, self.findings);
        if matches!(reference, Reference::Absent) {
            self.findings
                .not_found(&MISSING_TARGET, at, format_args!("{subject} does not exist in `{namespace}`, so none of this traffic list would take effect"))
                .severity(self.settings.config.on_missing_reference)
                .help("create it, or correct or remove the target");
        }
        reference.found()
    }

    fn check_not_failed(&mut self, object: Json, subject: &dyn Display, at: &Path) {
        if readiness(object) == "False" {
            self.findings
                .risky(
                    &FAILED_TARGET,
                    at,
                    format_args!("{subject} has failed, so none of this traffic list would take effect"),
                )
                .severity(self.settings.on_failed_target)
                .help("see its `Ready` condition for the cause, or remove the target");
        }
    }
}
