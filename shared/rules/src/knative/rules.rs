//! The ids of the Knative rules.

use crate::rule::rules;

rules! {
    /// The rules of any policy that reads Knative's ConfigMaps.
    CONFIG:
    MISSING_CONFIG = "knative/missing-config",
        "Each Knative ConfigMap that a rule needs exists. `onMissingReference` decides if it does not.";
    UNREADABLE_CONFIG = "knative/unreadable-config", "Warns. The content of those ConfigMaps can be understood.";
}

rules! {
    /// The rules of any policy that fills Knative's templates.
    TEMPLATES:
    UNSUPPORTED_TEMPLATE = "knative/unsupported-template", "Warns. Each template that a name needs is within the supported subset.";
}

rules! {
    /// What only `knative-route-defaults` reports.
    DEFAULTS:
    TOO_MANY_TARGETS = "knative/too-many-targets", "Warns. With its defaults, the traffic list can fit in an object of 2 MiB.";
}

rules! {
    /// The rules of `knative-route`.
    VALIDATION:
    NAME = "knative/name", "The name and the `generateName` are DNS-1035 labels, and one of them is set.";
    AUTOSCALING_ANNOTATION = "knative/autoscaling-annotation", "The object itself has no `autoscaling.knative.dev` annotation.";
    ROLLOUT_DURATION = "knative/rollout-duration", "The rollout duration is a Go duration of whole seconds, and not negative.";
    SERVICE_OWNER = "knative/service-owner", "A Route's `serving.knative.dev/service` label names a Service that owns it.";
    RECORDED_USER = "knative/recorded-user", "The creator never changes, and a Route's last modifier only with the spec.";
    TRAFFIC_TOTAL = "knative/traffic-total", "The percents add up to 100.";
    PERCENT_RANGE = "knative/percent-range", "Each percent is from 0 to 100.";
    LATEST_REVISION = "knative/latest-revision", "`latestRevision` is true exactly when there is no `revisionName`.";
    TARGET_NAME = "knative/target-name",
        "A Route's target names one Revision or one Configuration, and a Service's at most a Revision.";
    TAG = "knative/tag", "Each tag is a DNS-1035 label, and is used once.";
    TARGET_URL = "knative/target-url", "A target has no `url`.";
    ALLOWED_CLASS = "knative/allowed-class", "An ingress or certificate class annotation is in its allow-list, if there is one.";
    HTTP_PROTOCOL = "knative/http-protocol", "The HTTP protocol annotation is `enabled` or `redirected`.";
    MISSING_TARGET = "knative/missing-target",
        "Each Configuration and Revision that traffic needs exists. `onMissingReference` decides if it does not.";
    FAILED_TARGET = "knative/failed-target", "No target has failed. `onFailedTarget` decides if one has.";
    FOREIGN_REVISION = "knative/foreign-revision", "A Service sends traffic only to its own Revisions, unless `allowForeignRevisions` is set.";
    SHORT_NAME = "knative/short-name", "The tag template makes a DNS label of each tag.";
    NAME_TAKEN = "knative/name-taken", "No other core Service has one of the route's short names. `onNameTaken` decides if one does.";
}

rules! {
    /// The rules of `knative-route-tls`.
    TLS:
    INVALID_HOST = "knative/invalid-host", "Each public host is a fully qualified domain name.";
    TLS_OFF = "knative/tls-off", "TLS is on in `config-network`, or ends in front of Knative. `onUncoveredHost` decides if not.";
    TLS_OPT_OUT = "knative/tls-opt-out", "The route does not opt out of TLS. `onUncoveredHost` decides if it does.";
    UNUSABLE_WILDCARD = "knative/unusable-wildcard",
        "A wildcard Certificate that Knative picks for a host is ready and covers it. `onUncoveredHost` decides if not.";
    CERTIFICATE_PENDING = "knative/certificate-pending", "Each host has a ready Certificate already. `onUncoveredHost` decides if not.";
    HOST_OUTSIDE_DOMAIN = "knative/host-outside-domain", "A host that needs its own Certificate is within the route's domain.";
    COMMON_NAME_LENGTH = "knative/common-name-length", "A route that cannot fall back to HTTP has a common name that cert-manager takes.";
    PLAIN_HTTP = "knative/plain-http", "No public host answers on plain HTTP. `onPlainHttp` decides if one does.";
    IGNORED_VISIBILITY_LABEL = "knative/ignored-visibility-label",
        "Warns. A public route does not count on the label `serving.knative.dev/visibility`.";
}
