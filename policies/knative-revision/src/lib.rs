//! Refuses a Knative Service or Configuration whose template could not become a running Revision.

tidegate_guest::export!(tidegate_rules::knative::KnativeRevision, "knative-revision");
