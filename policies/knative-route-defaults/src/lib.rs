//! Fills in a Knative Route's traffic defaults, records its author, and can pin its classes.

tidegate_guest::export!(tidegate_rules::knative::KnativeRouteDefaults, "knative-route-defaults");
