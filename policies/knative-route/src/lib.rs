//! Refuses a Knative Route, Service or DomainMapping whose traffic could not be routed.

tidegate_guest::export!(tidegate_rules::knative::KnativeRoute, "knative-route");
