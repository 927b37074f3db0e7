//! Rejects a Rollout that could not shift traffic through its nginx or ALB Ingresses.

tidegate_guest::export!(tidegate_rules::argo::RolloutIngress, "rollout-ingress");
