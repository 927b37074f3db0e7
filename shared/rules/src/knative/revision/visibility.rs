//! The label that makes a Service private, where it does nothing.

use crate::knative::metadata::TextMap;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The label that makes a Service private is on the Service, not only on its template.
    ///
    /// Knative reads `networking.knative.dev/visibility` from the Service and its Route. On the template it only
    /// labels the Pods, and the Service stays public. This is a warning, since `config-domain` may hide it anyway.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    /// -spec:
    /// -  template:
    /// -    metadata:
    /// -      labels: {networking.knative.dev/visibility: cluster-local}
    /// +metadata:
    /// +  labels: {networking.knative.dev/visibility: cluster-local}
    /// ```
    TEMPLATE_VISIBILITY = "knative/template-visibility";
}

const LABEL: &str = "networking.knative.dev/visibility";

pub(super) fn check(service_labels: &TextMap, template_labels: &TextMap, at: &Path, findings: &mut Findings) {
    let is_private = |labels: &TextMap| labels.get(LABEL) == Some(&"cluster-local");
    if is_private(template_labels) && !is_private(service_labels) {
        findings
            .risky(
                &TEMPLATE_VISIBILITY,
                &at.field("labels").key(LABEL),
                "on the template, this does not make the Service private",
            )
            .help("move it to the Service's own `metadata.labels`");
    }
}
