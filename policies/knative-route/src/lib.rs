//! Refuses a Knative Route or Service whose traffic could not be routed.

tidegate_guest::export!(tidegate_rules::knative::KnativeRoute, "knative-route");
