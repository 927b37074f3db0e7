//! Checks that the public hosts of a Knative Route or Service are valid and served over TLS.

tidegate_guest::export!(tidegate_rules::knative::KnativeRouteTls, "knative-route-tls");
