//! A Shoot must not go to sleep if it could not wake.

use super::configuration::Configuration;
use super::profile::Model;
use super::webhook::Dialect;
use super::{BLOCKING_WEBHOOK, CONTROL_PLANE_DOWN, HIBERNATION_CONSTRAINT, WARNING_ANNOTATION, safety};
use crate::cluster::{Listing, Resource};
use crate::json::Shape::{self, Bool, Object};
use crate::{Findings, Json, Lookups, Path};

const ENABLED: Path = Path::new("spec.hibernation.enabled");
const SHAPE: Shape = Object(&[("spec", Object(&[("hibernation", Object(&[("enabled", Bool)]))]))]);

const fn configurations(kind: &'static str) -> Resource {
    let fields = &[
        "webhooks.name",
        "webhooks.rules",
        "webhooks.namespaceSelector",
        "webhooks.objectSelector",
        "webhooks.failurePolicy",
        "webhooks.timeoutSeconds",
    ];
    Resource { api_version: "admissionregistration.k8s.io/v1", kind, fields }
}

const CONFIGURATIONS: &[Resource] =
    &[configurations("ValidatingWebhookConfiguration"), configurations("MutatingWebhookConfiguration")];

/// Whether this update switches hibernation on. A wrong type is reported.
pub fn starts_hibernating(new: Json, old: Json, findings: &mut Findings) -> bool {
    let is_enabled = |shoot: Json| shoot.at("spec.hibernation.enabled").is_true();
    SHAPE.check(new, &Path::ROOT, findings) && is_enabled(new) && !is_enabled(old)
}

fn condition<'a>(conditions: Json<'a>, kind: &str) -> Option<Json<'a>> {
    conditions.items().find(|condition| condition.get("type").text() == kind)
}

/// Goes by the constraint that Gardener's care controller left in the stored `status`.
pub fn check_stored_constraint(status: Json, findings: &mut Findings) {
    let Some(constraint) = condition(status.get("constraints"), "HibernationPossible") else {
        return findings
            .not_checked(
                &HIBERNATION_CONSTRAINT,
                &ENABLED,
                "Gardener has not checked yet whether this cluster could wake",
            )
            .help("wait for the constraint `HibernationPossible` if you can");
    };
    let [status, reason, message] = ["status", "reason", "message"].map(|field| constraint.get(field).text());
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
    if status.get("hibernated").is_true() {
        return;
    }
    if condition(status.get("conditions"), "APIServerAvailable")
        .is_some_and(|api| api.get("status").text() == "False")
    {
        return findings
            .forbidden(
                &CONTROL_PLANE_DOWN,
                &ENABLED,
                "`APIServerAvailable` is `False`, so the cluster's webhooks cannot be trusted to be known",
            )
            .help("bring the control plane back first");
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
    if !findings.rejects() {
        findings.append(failures);
    }
}

fn check_configuration(kind: &str, configuration: &Configuration, model: &Model, findings: &mut Findings) {
    let name = configuration.meta().name();
    if model.exempts(name) || configuration.is_trusted(model) {
        return;
    }
    let webhooks = configuration.webhooks().map(|(_, webhook)| webhook);
    let faulty: Vec<_> = webhooks
        .filter(|webhook| !safety::faults(webhook, model).is_empty())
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
