//! Refuses a configuration that Knative Serving could not load.

tidegate_guest::export!(tidegate_rules::knative::KnativeConfig, "knative-config");
