//! Keeps other writers from undoing what Argo Rollouts wrote to an Ingress.

tidegate_guest::export!(tidegate_rules::argo::RolloutIngressPreserve, "rollout-ingress-preserve");
