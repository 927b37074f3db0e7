//! The JSON types of the fields of a Rollout that the rules read.

use crate::json::Shape::{self, Bool, Int32, Int64, List, Object, Text};

/// Enough to trust that a Rollout has no nginx or ALB router.
pub(super) const DOWN_TO_ROUTERS: Shape = Object(&[(
    "spec",
    Object(&[("strategy", Object(&[("canary", Object(&[("trafficRouting", Shape::ANY_OBJECT)]))]))]),
)]);

pub(super) const ROLLOUT: Shape = Object(&[
    ("metadata", Object(&[("name", Text)])),
    ("spec", Object(&[("strategy", Object(&[("canary", CANARY)]))])),
]);

const NAMED: Shape = Object(&[("name", Text)]);

const CANARY: Shape = Object(&[
    ("stableService", Text),
    ("canaryService", Text),
    ("pingPong", Object(&[("pingService", Text), ("pongService", Text)])),
    ("trafficRouting", ROUTING),
    ("steps", List(&STEP)),
]);

const ROUTING: Shape = Object(&[
    ("nginx", NGINX),
    ("alb", ALB),
    ("managedRoutes", List(&NAMED)),
    ("maxTrafficWeight", Int32),
    ("istio", Shape::ANY_OBJECT),
    ("smi", Shape::ANY_OBJECT),
    ("apisix", Shape::ANY_OBJECT),
    ("plugins", Shape::ANY_OBJECT),
]);

const NGINX: Shape = Object(&[
    ("stableIngress", Text),
    ("stableIngresses", Shape::TEXTS),
    ("annotationPrefix", Text),
    ("additionalIngressAnnotations", Shape::ANY_OBJECT),
    ("canaryIngressAnnotations", Shape::ANY_OBJECT),
]);

const ALB: Shape = Object(&[
    ("ingress", Text),
    ("ingresses", Shape::TEXTS),
    ("rootService", Text),
    ("servicePort", Int32),
    ("annotationPrefix", Text),
    ("stickinessConfig", Object(&[("enabled", Bool), ("durationSeconds", Int64)])),
]);

const STEP: Shape = Object(&[
    ("setWeight", Int32),
    ("experiment", Object(&[("templates", List(&Object(&[("weight", Int32)])))])),
    ("setHeaderRoute", Object(&[("name", Text), ("match", List(&HEADER_MATCH))])),
    ("setMirrorRoute", NAMED),
]);

const HEADER_MATCH: Shape =
    Object(&[("headerValue", Object(&[("exact", Text), ("regex", Text), ("prefix", Text)]))]);
