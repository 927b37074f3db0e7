//! Rejects a Rollout or an Experiment that its controller would refuse to run.

tidegate_guest::export!(tidegate_rules::argo::RolloutSpec, "rollout-spec");
