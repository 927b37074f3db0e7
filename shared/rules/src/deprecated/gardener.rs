//! The constants by which `gardener` named its rules.

use super::released_rules;
use crate::gardener::{ShootHibernation, WebhookRemediation, WebhookSafety};

released_rules! {
    WEBHOOK_RULES of WebhookSafety:
    FAILS_CLOSED = "gardener/fails-closed",
    CRITICAL_TIMEOUT = "gardener/critical-timeout",
    LEASE_TIMEOUT = "gardener/lease-timeout",
    MALFORMED_SELECTOR = "gardener/malformed-selector",
}

released_rules! {
    SAFETY_RULES of WebhookSafety:
    REMEDIATION_MARK = "gardener/remediation-mark",
}

released_rules! {
    REMEDIATION_RULES of WebhookRemediation:
    REMEDIATED = "gardener/remediated",
}

released_rules! {
    HIBERNATION_RULES of ShootHibernation:
    HIBERNATION_CONSTRAINT = "gardener/hibernation-constraint",
    CONTROL_PLANE_DOWN = "gardener/control-plane-down",
    BLOCKING_WEBHOOK = "gardener/blocking-webhook",
}
