//! Rejects an analysis template that could not run, and a Rollout or an Experiment that could not start its analyses.

tidegate_guest::export!(tidegate_rules::argo::RolloutAnalysis, "rollout-analysis");
