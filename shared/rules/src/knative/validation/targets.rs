//! The Configurations and Revisions that traffic goes to. One bad target stops the whole route,
//! even at 0 percent.

use std::fmt::Display;

use super::stored::Stored;
use crate::cluster::Resource;
use crate::knative::change::Change;
use crate::knative::metadata::{CONFIGURATION_LABEL, SERVICE_LABEL};
use crate::knative::status::Status;
use crate::knative::target::{TRAFFIC_AT, targets_of};
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, Json, Lookups, Path, Severity, kinds};

rules! {
    /// Each Configuration and Revision that the traffic needs exists.
    ///
    /// If one target is missing, even at 0 percent, Knative applies none of the traffic list. The target
    /// may be created a moment later, so `onMissingReference` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {revisionName: web-0001, percent: 100}
    /// +    - {revisionName: web-00001, percent: 100}
    ///  ---
    ///  kind: Revision
    ///  metadata: {name: web-00001}
    /// ```
    MISSING_TARGET = "knative/missing-target";

    /// No target has failed.
    ///
    /// If the `Ready` condition of one target is `False`, even at 0 percent, Knative applies none of the
    /// traffic list. A target that is still starting is no fault. `onFailedTarget` decides whether this
    /// rejects.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    ///      - {revisionName: web-00001, percent: 100}
    /// -    - {revisionName: web-00002, percent: 0, tag: next}
    ///  ---
    ///  kind: Revision
    ///  metadata: {name: web-00002}
    ///  status:
    ///    conditions: [{type: Ready, status: "False"}]
    /// ```
    FAILED_TARGET = "knative/failed-target";

    /// A Service sends traffic only to its own Revisions.
    ///
    /// Since v1.21, Knative does not route a Service's traffic to a Revision of another. A Route that you
    /// write yourself may use any Revision. For an older Knative, set `allowForeignRevisions`.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  metadata: {name: web}
    ///  spec:
    ///    traffic:
    /// -    - {revisionName: api-00001, percent: 100}
    /// +    - {revisionName: web-00001, percent: 100}
    ///  ---
    ///  kind: Revision
    ///  metadata:
    ///    name: api-00001
    ///    labels: {serving.knative.dev/service: api}
    /// ```
    FOREIGN_REVISION = "knative/foreign-revision";
}

const CONFIGURATION: Resource = kinds::KNATIVE_CONFIGURATION.reading(&[
    "status.conditions.type",
    "status.conditions.status",
    "status.latestReadyRevisionName",
]);
const REVISION: Resource =
    kinds::KNATIVE_REVISION.reading(&["status.conditions.type", "status.conditions.status"]);

/// What the settings say about bad targets.
#[derive(Clone, Copy)]
pub(super) struct Strictness {
    pub(super) on_missing: Severity,
    pub(super) on_failed: Severity,
    pub(super) allows_foreign_revisions: bool,
}

pub(super) fn check(strictness: Strictness, change: &Change, lookups: &mut Lookups, findings: &mut Findings) {
    let configurations = Stored::of(change, |target| target.configuration_name);
    let revisions = Stored::of(change, |target| target.revision_name);
    let mut targets = Targets {
        strictness,
        namespace: change.namespace,
        upcoming_revision: upcoming_revision(change),
        own_configuration: change.is_to_service().then_some(change.name()),
        service: service_of(change).filter(|_| !strictness.allows_foreign_revisions),
        lookups,
        findings,
    };
    for (index, target) in targets_of(&change.new).enumerate() {
        let at = TRAFFIC_AT.index(index);
        if configurations.is_new(target.configuration_name) {
            targets.check_configuration(target.configuration_name, &at.field("configurationName"));
        }
        if revisions.is_new(target.revision_name) {
            targets.check_revision(target.revision_name, &at.field("revisionName"));
        }
    }
}

/// The Revision that a Service is about to make, where its name can be known.
fn upcoming_revision(change: &Change) -> Option<String> {
    if !change.is_to_service() {
        return None;
    }
    match ObjectMeta::of(change.new.json.at("spec.template")).name() {
        "" => change.old.is_none().then(|| format!("{}-00001", change.name())),
        name => Some(name.to_owned()),
    }
}

/// The Service that the object is, or is a part of.
fn service_of<'a>(change: &Change<'a>) -> Option<&'a str> {
    let service =
        if change.is_to_service() { change.name() } else { change.new.metadata.labels.get(SERVICE_LABEL)? };
    (!service.is_empty()).then_some(service)
}

struct Targets<'r, 'c> {
    strictness: Strictness,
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
        let status = Status::of(configuration);
        let latest = status.latest_ready_revision_name;
        if latest.is_empty() {
            return self.check_not_failed(&status, &subject, at);
        }
        let subject = format_args!("Revision `{latest}`, the latest ready one of Configuration `{name}`,");
        if let Some(revision) = self.require(&REVISION, latest, &subject, at) {
            self.check_not_failed(&Status::of(revision), &subject, at);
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
        self.check_not_failed(&Status::of(revision), &subject, at);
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
                .severity(self.lookups.severity_of_absent_name(resource, name, self.strictness.on_missing))
                .help("create it, or correct or remove the target");
        }
        reference.found()
    }

    fn check_not_failed(&mut self, status: &Status, subject: &dyn Display, at: &Path) {
        if status.has_failed() {
            self.findings
                .risky(
                    &FAILED_TARGET,
                    at,
                    format_args!("{subject} has failed, so none of this traffic list would take effect"),
                )
                .severity(self.strictness.on_failed)
                .help("see its `Ready` condition for the cause, or remove the target");
        }
    }
}
