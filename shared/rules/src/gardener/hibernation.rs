//! The policy `shoot-hibernation`: a Shoot must not go to sleep if it could not wake.

use super::configuration::{Configuration, WARNING_ANNOTATION};
use super::faults;
use super::profile::{Model, Profile};
use super::shoot::{Condition, Shoot, Status};
use super::webhook::Dialect;
use crate::cluster::{Listing, Resource};
use crate::rule::{LOOKUP_RULES, rules};
use crate::{
    Cluster, Findings, InvalidSettings, Json, Lookups, Patch, Path, Policy, Request, RuleSet, Rulebook,
    Settings, Severity, kinds,
};

rules! {
    /// With `constraintSource: status`, the Shoot's constraint `HibernationPossible` is `True`.
    ///
    /// Gardener withdraws that constraint when it finds something, usually a webhook, that would keep
    /// the cluster from waking. Remove the cause that its message names, and wait for Gardener's next
    /// check. A Shoot that does not have the constraint yet gets only a warning.
    ///
    /// ```diff
    ///  kind: Shoot
    ///  spec: {hibernation: {enabled: true}}
    ///  --- # stored
    ///  spec: {hibernation: {enabled: false}}
    ///  status:
    ///    constraints:
    /// -    - {type: HibernationPossible, status: "False", reason: ProblematicWebhooks}
    /// +    - {type: HibernationPossible, status: "True", reason: NoProblematicWebhooks}
    /// ```
    HIBERNATION_CONSTRAINT = "gardener/hibernation-constraint";

    /// With `constraintSource: cluster`, the Shoot's API server is available.
    ///
    /// While it is down, what is known of the cluster's webhooks may be out of date, so nobody can tell
    /// whether the cluster would wake. Bring the control plane back before you hibernate it.
    ///
    /// ```diff
    ///  kind: Shoot
    ///  spec: {hibernation: {enabled: true}}
    ///  --- # stored
    ///  spec: {hibernation: {enabled: false}}
    ///  status:
    ///    conditions:
    /// -    - {type: APIServerAvailable, status: "False"}
    /// +    - {type: APIServerAvailable, status: "True"}
    ///  --- # settings
    ///  constraintSource: cluster
    /// ```
    CONTROL_PLANE_DOWN = "gardener/control-plane-down";

    /// With `constraintSource: cluster`, no webhook configuration is faulty or marked as remediated.
    ///
    /// A cluster wakes with no webhook server running, so a webhook that `webhook-safety` would reject
    /// can keep it from ever waking. A remediated one counts too, because its owner may undo the repair.
    ///
    /// ```diff
    ///  kind: Shoot
    ///  spec: {hibernation: {enabled: true}}
    ///  --- # stored
    ///  spec: {hibernation: {enabled: false}}
    ///  --- # settings
    ///  constraintSource: cluster
    ///  ---
    ///  kind: ValidatingWebhookConfiguration
    ///  webhooks:
    ///    - name: guard.example.com
    ///      rules:
    ///        - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes]}
    /// -    failurePolicy: Fail
    /// +    failurePolicy: Ignore
    /// ```
    BLOCKING_WEBHOOK = "gardener/blocking-webhook";
}

const ENABLED: Path = Path::new("spec.hibernation.enabled");

const WEBHOOK_FIELDS: &[&str] = &[
    "webhooks.name",
    "webhooks.rules",
    "webhooks.namespaceSelector",
    "webhooks.objectSelector",
    "webhooks.failurePolicy",
    "webhooks.timeoutSeconds",
];
const CONFIGURATIONS: &[Resource] =
    &[kinds::VALIDATING_WEBHOOKS.reading(WEBHOOK_FIELDS), kinds::MUTATING_WEBHOOKS.reading(WEBHOOK_FIELDS)];

#[derive(Clone, Copy, Debug)]
enum ConstraintSource {
    Status,
    Cluster,
}

/// Refuses to hibernate a Shoot that could not wake.
#[derive(Debug)]
pub struct ShootHibernation {
    source: ConstraintSource,
    on_lookup_error: Severity,
    model: Model,
}

impl Rulebook for ShootHibernation {
    const RULES: &'static [RuleSet] = &[RULES, LOOKUP_RULES];
}

impl Policy for ShootHibernation {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            source: settings.choice(
                "constraintSource",
                &[("status", ConstraintSource::Status), ("cluster", ConstraintSource::Cluster)],
                "`status` trusts the Shoot's stored constraint. `cluster` works it out from this cluster's own webhooks, and is the only one to use the other settings.",
            )?,
            on_lookup_error: settings.on_lookup_error()?,
            model: Model::configure(settings, Profile::ALL)?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let is_shoot = (request.kind.group, request.kind.kind) == (kinds::SHOOT.group(), kinds::SHOOT.name);
        if !is_shoot || !matches!(request.subresource, "" | "binding") {
            return None;
        }
        let write = request.write(findings)?;
        let old = write.old.filter(|old| starts_hibernating(write.new, *old, findings))?;
        // The server keeps the stored status, and a manifest from Git has none.
        let status = old.get("status");
        match self.source {
            ConstraintSource::Status => check_stored_constraint(status, findings),
            ConstraintSource::Cluster => {
                check_cluster(
                    status,
                    &self.model,
                    &mut Lookups::new(cluster, self.on_lookup_error),
                    findings,
                );
            }
        }
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        request
            .stored_object()
            .is_some_and(|old| starts_hibernating(request.object, old, &mut Findings::keeping(0)))
    }
}

/// Whether this update switches hibernation on. A wrong type is reported.
pub fn starts_hibernating(new: Json, old: Json, findings: &mut Findings) -> bool {
    new.decode::<Shoot>(&Path::ROOT, findings).is_some_and(|new| new.wants_to_hibernate())
        && !old.decode_leniently::<Shoot>().wants_to_hibernate()
}

/// Goes by the constraint that Gardener's care controller left in the stored `status`.
pub fn check_stored_constraint(status: Json, findings: &mut Findings) {
    let status: Status = status.decode_leniently();
    let Some(&Condition { status, reason, message, .. }) = status.constraint("HibernationPossible") else {
        return findings
            .not_checked(
                &HIBERNATION_CONSTRAINT,
                &ENABLED,
                "Gardener has not checked yet whether this cluster could wake",
            )
            .help("wait for the constraint `HibernationPossible` if you can");
    };
    if status != "True" {
        findings
            .forbidden(
                &HIBERNATION_CONSTRAINT,
                &ENABLED,
                format_args!(
                    "the cluster may never wake: `HibernationPossible` is `{status}` ({reason}: {message})"
                ),
            )
            .help("remove the cause, and wait for Gardener's next check");
    }
}

/// Works the constraint out afresh, from the webhooks of the cluster that the policy runs in.
pub fn check_cluster(status: Json, model: &Model, lookups: &mut Lookups, findings: &mut Findings) {
    let status: Status = status.decode_leniently();
    if status.hibernated {
        return;
    }
    if status.condition("APIServerAvailable").is_some_and(|api| api.status == "False") {
        findings
            .forbidden(
                &CONTROL_PLANE_DOWN,
                &ENABLED,
                "`APIServerAvailable` is `False`, so the cluster's webhooks cannot be trusted to be known",
            )
            .help("bring the control plane back first");
        if findings.settles_verdict() {
            return;
        }
    }
    // A fault that was found decides the request, whatever became of the other list.
    let mut failures = findings.deferred();
    for resource in CONFIGURATIONS {
        let listing = Listing { resource, namespace: None, having: None };
        for object in lookups.list(&listing, &ENABLED, &mut failures).unwrap_or_default() {
            check_configuration(
                resource.kind,
                &Configuration::new(object, None, Dialect::V1),
                model,
                findings,
            );
        }
    }
    if !findings.settles_verdict() {
        findings.append(failures);
    }
}

fn check_configuration(kind: &str, configuration: &Configuration, model: &Model, findings: &mut Findings) {
    let name = configuration.meta().name();
    if model.exempts(name) || configuration.is_trusted(model) {
        return;
    }
    let webhooks = configuration.stored_webhooks().into_iter();
    let faulty: Vec<_> = webhooks
        .filter(|webhook| !faults::of(webhook, model).is_empty())
        .map(|webhook| webhook.name)
        .collect();
    if !faulty.is_empty() {
        findings
            .forbidden(
                &BLOCKING_WEBHOOK,
                &ENABLED,
                format_args!(
                    "{kind} `{name}` could keep the cluster from waking, through webhook `{}`",
                    faulty.join("`, `")
                ),
            )
            .help("repair it as `webhook-safety` advises");
    } else if configuration.is_marked_remediated(model) {
        findings
            .forbidden(
                &BLOCKING_WEBHOOK,
                &ENABLED,
                format_args!("{kind} `{name}` was remediated, and its owner may undo that"),
            )
            .help(format_args!("fix it at its source, then remove its annotation `{WARNING_ANNOTATION}`"));
    }
}
