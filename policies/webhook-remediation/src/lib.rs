//! Repairs webhooks that could stop a cluster from starting.

tidegate_guest::export!(tidegate_rules::gardener::WebhookRemediation, "webhook-remediation");
