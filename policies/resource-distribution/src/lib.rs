//! Rejects a ResourceDistribution whose Secret or ConfigMap the API server would refuse.

tidegate_guest::export!(tidegate_rules::kruise::ResourceDistribution, "resource-distribution");
