//! The constants by which a release named the Knative rules.

use super::released_rules;
use crate::knative::{KnativeRoute, KnativeRouteDefaults, KnativeRouteTls};

released_rules! {
    CONFIG of KnativeRoute:
    MISSING_CONFIG = "knative/missing-config",
    UNREADABLE_CONFIG = "knative/unreadable-config",
}

released_rules! {
    TEMPLATES of KnativeRoute:
    UNSUPPORTED_TEMPLATE = "knative/unsupported-template",
}

released_rules! {
    DEFAULTS of KnativeRouteDefaults:
    TOO_MANY_TARGETS = "knative/too-many-targets",
}

released_rules! {
    VALIDATION of KnativeRoute:
    NAME = "knative/name",
    AUTOSCALING_ANNOTATION = "knative/autoscaling-annotation",
    ROLLOUT_DURATION = "knative/rollout-duration",
    SERVICE_OWNER = "knative/service-owner",
    RECORDED_USER = "knative/recorded-user",
    TRAFFIC_TOTAL = "knative/traffic-total",
    PERCENT_RANGE = "knative/percent-range",
    LATEST_REVISION = "knative/latest-revision",
    TARGET_NAME = "knative/target-name",
    TAG = "knative/tag",
    TARGET_URL = "knative/target-url",
    ALLOWED_CLASS = "knative/allowed-class",
    HTTP_PROTOCOL = "knative/http-protocol",
    MISSING_TARGET = "knative/missing-target",
    FAILED_TARGET = "knative/failed-target",
    FOREIGN_REVISION = "knative/foreign-revision",
    SHORT_NAME = "knative/short-name",
    NAME_TAKEN = "knative/name-taken",
}

released_rules! {
    TLS of KnativeRouteTls:
    INVALID_HOST = "knative/invalid-host",
    TLS_OFF = "knative/tls-off",
    TLS_OPT_OUT = "knative/tls-opt-out",
    UNUSABLE_WILDCARD = "knative/unusable-wildcard",
    CERTIFICATE_PENDING = "knative/certificate-pending",
    HOST_OUTSIDE_DOMAIN = "knative/host-outside-domain",
    COMMON_NAME_LENGTH = "knative/common-name-length",
    PLAIN_HTTP = "knative/plain-http",
    IGNORED_VISIBILITY_LABEL = "knative/ignored-visibility-label",
}
