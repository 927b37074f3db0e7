//! The annotations of a template that are not the autoscaler's.

use super::keys::Annotations;
use crate::Findings;
use crate::knative::annotations::{CERTIFICATE_CLASS, HTTP_PROTOCOL, INGRESS_CLASS, TLS_OPT_OUT};
use crate::knative::form::{Form, QUANTITY, SECONDS, is_number};
use crate::rule::rules;

rules! {
    /// The progress deadline is a duration of whole seconds, and the queue proxy's resources are quantities.
    ///
    /// Knative copies these annotations of a template into the Revision's Deployment, and refuses a value that
    /// would not fit there.
    ///
    /// ```diff
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      metadata:
    ///        annotations:
    /// -        serving.knative.dev/progress-deadline: "1200"
    /// +        serving.knative.dev/progress-deadline: 20m
    /// ```
    DEPLOYMENT_ANNOTATION = "knative/deployment-annotation";

    /// Each `networking.knative.dev` annotation of a template is one that Knative knows.
    ///
    /// Knative refuses any other. The usual one is `visibility`, which is a label of the Service itself.
    ///
    /// ```diff
    ///  kind: Service
    /// -spec:
    /// -  template:
    /// -    metadata:
    /// -      annotations: {networking.knative.dev/visibility: cluster-local}
    /// +metadata:
    /// +  labels: {networking.knative.dev/visibility: cluster-local}
    /// ```
    NETWORKING_ANNOTATION = "knative/networking-annotation";
}

const PROGRESS_DEADLINE: Form =
    Form { accepts: |text| text.is_empty() || (SECONDS.accepts)(text), ..SECONDS };

const SHARE: Form = Form {
    wanted: "a number from 0.1 to 100",
    example: "20",
    accepts: |text| is_number(text, |percent| (0.1..=100.0).contains(&percent)),
};

/// The spellings of each key, of which the first that is present is read.
const FORMS: &[(&[&str], Form)] = &[
    (&["serving.knative.dev/progress-deadline"], PROGRESS_DEADLINE),
    (&["queue.sidecar.serving.knative.dev/cpu-resource-request"], QUANTITY),
    (&["queue.sidecar.serving.knative.dev/cpu-resource-limit"], QUANTITY),
    (&["queue.sidecar.serving.knative.dev/memory-resource-request"], QUANTITY),
    (&["queue.sidecar.serving.knative.dev/memory-resource-limit"], QUANTITY),
    (&["queue.sidecar.serving.knative.dev/ephemeral-storage-resource-request"], QUANTITY),
    (&["queue.sidecar.serving.knative.dev/ephemeral-storage-resource-limit"], QUANTITY),
    (
        &[
            "queue.sidecar.serving.knative.dev/resource-percentage",
            "queue.sidecar.serving.knative.dev/resourcePercentage",
        ],
        SHARE,
    ),
];

pub(super) fn check(annotations: &Annotations, findings: &mut Findings) {
    for (spellings, form) in FORMS {
        if let Some((key, value)) = spellings.iter().find_map(|key| annotations.all.get_key_value(key)) {
            form.check(value, &DEPLOYMENT_ANNOTATION, &annotations.at.key(key), findings);
        }
    }
    let known = [INGRESS_CLASS, CERTIFICATE_CLASS, HTTP_PROTOCOL, TLS_OPT_OUT];
    for key in annotations.all.keys().filter(|key| key.starts_with("networking.knative.dev")) {
        if !known.iter().any(|annotation| annotation.is_spelt(key)) {
            findings
                .forbidden(&NETWORKING_ANNOTATION, &annotations.at.key(key), "Knative has no such annotation")
                .help(match *key {
                    "networking.knative.dev/visibility" => {
                        "move it to `metadata.labels` of the Service or Route"
                    }
                    _ => "correct the key, or remove it",
                });
        }
    }
}
