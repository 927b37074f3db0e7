//! The ConfigMap `config-deployment`.

use super::data::{BOOLEAN, DURATION, Key, Keys, POSITIVE_DURATION};
use super::yaml::MAPPING;
use crate::knative::form::{ANY_TEXT, Form, QUANTITY, whole_seconds};

pub(super) const KEYS: &Keys = &[
    Key::new("queue-sidecar-image", IMAGE).formerly("queueSidecarImage", ANY_TEXT),
    Key::new("progress-deadline", DEADLINE).formerly("progressDeadline", DURATION),
    Key::new("digest-resolution-timeout", POSITIVE_DURATION).formerly("digestResolutionTimeout", DURATION),
    Key::new("registries-skipping-tag-resolving", ANY_TEXT)
        .formerly("registriesSkippingTagResolving", ANY_TEXT),
    quantity("queue-sidecar-cpu-request", "queueSidecarCPURequest"),
    quantity("queue-sidecar-cpu-limit", "queueSidecarCPULimit"),
    quantity("queue-sidecar-memory-request", "queueSidecarMemoryRequest"),
    quantity("queue-sidecar-memory-limit", "queueSidecarMemoryLimit"),
    quantity("queue-sidecar-ephemeral-storage-request", "queueSidecarEphemeralStorageRequest"),
    quantity("queue-sidecar-ephemeral-storage-limit", "queueSidecarEphemeralStorageLimit"),
    Key::new("queue-sidecar-token-audiences", ANY_TEXT),
    Key::new("queue-sidecar-rootca", ANY_TEXT),
    Key::new("queue-sidecar-tls-min-version", ANY_TEXT),
    Key::new("queue-sidecar-tls-max-version", ANY_TEXT),
    Key::new("queue-sidecar-tls-cipher-suites", ANY_TEXT),
    Key::new("queue-sidecar-tls-curve-preferences", ANY_TEXT),
    Key::new("default-affinity-type", AFFINITY),
    Key::new("runtime-class-name", Form { example: "gvisor: {selector: {sandbox: enabled}}", ..MAPPING }),
    Key::new("pod-is-always-schedulable", BOOLEAN),
];

const fn quantity(name: &'static str, older_name: &'static str) -> Key {
    Key::new(name, QUANTITY).formerly(older_name, QUANTITY)
}

const IMAGE: Form = Form {
    wanted: "the name of an image",
    example: "registry.example.com/knative/queue:1.24.0",
    accepts: |text| !text.trim().is_empty(),
};

const DEADLINE: Form = Form {
    wanted: "a duration of whole seconds from `1s`",
    example: "600s",
    accepts: |text| matches!(whole_seconds(text), Some(1..)),
};

const AFFINITY: Form = Form {
    wanted: "`none` or `prefer-spread-revision-over-nodes`",
    example: "none",
    accepts: |text| matches!(text, "none" | "prefer-spread-revision-over-nodes"),
};
