//! Rejects a Rollout that could not shift traffic through its service mesh or gateway.

tidegate_guest::export!(tidegate_rules::argo::RolloutMesh, "rollout-mesh");
