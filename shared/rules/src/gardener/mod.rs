//! Gardener: webhooks that can stop a cluster from starting.
//!
//! When a cluster starts from nothing, no webhook server runs yet. A webhook that must approve
//! nodes, system pods or leader leases then blocks the very things that its server needs.

mod configuration;
mod hibernation;
mod profile;
mod remediation;
mod safety;
mod table;
mod webhook;

pub use configuration::{Configuration, Scope};
pub use hibernation::{check_cluster, check_stored_constraint, starts_hibernating};
pub use profile::{Model, Profile};
pub use remediation::remediate;
pub use safety::check_webhooks;

/// The annotation that Gardener's remediator leaves, and that keeps a cluster from hibernating.
pub const WARNING_ANNOTATION: &str = "gardener.cloud/warning";

crate::rule::rules! {
    /// The faults of a webhook.
    WEBHOOK_RULES:
    FAILS_CLOSED = "gardener/fails-closed", "A webhook on a critical resource has `failurePolicy: Ignore`.";
    CRITICAL_TIMEOUT = "gardener/critical-timeout", "A webhook on a critical resource times out within 15 seconds.";
    LEASE_TIMEOUT = "gardener/lease-timeout", "A webhook on the leases of a system namespace times out within 3 seconds.";
    MALFORMED_SELECTOR = "gardener/malformed-selector",
        "A webhook's selectors are well formed, unless it has no rules, or fails open within 3 seconds.";
}

crate::rule::rules! {
    /// What only `webhook-safety` reports.
    SAFETY_RULES:
    REMEDIATION_MARK = "gardener/remediation-mark",
        "Warns. A configuration has no annotation `gardener.cloud/warning`, which keeps the cluster from hibernating.";
}

crate::rule::rules! {
    /// What only `webhook-remediation` reports.
    REMEDIATION_RULES:
    REMEDIATED = "gardener/remediated", "Warns. Names each field that was changed to make a webhook safe.";
}

crate::rule::rules! {
    /// The rules of `shoot-hibernation`.
    HIBERNATION_RULES:
    HIBERNATION_CONSTRAINT = "gardener/hibernation-constraint",
        "With `constraintSource: status`, the Shoot's constraint `HibernationPossible` is `True`.";
    CONTROL_PLANE_DOWN = "gardener/control-plane-down", "With `constraintSource: cluster`, the Shoot's API server is available.";
    BLOCKING_WEBHOOK = "gardener/blocking-webhook",
        "With `constraintSource: cluster`, no webhook configuration is faulty or marked as remediated.";
}
