//! Reads an Ingress of the current API or of a legacy one.

use crate::json::Shape::{self, IntOrText, List, Object, Text};
use crate::kube::ObjectMeta;
use crate::{Json, Path, Request};

pub(super) const RULES: Path = Path::new("spec.rules");

/// The port name that sends a backend to its `actions.` annotation.
const USE_ANNOTATION: &str = "use-annotation";

const BACKEND: Shape = Object(&[
    ("service", Object(&[("name", Text), ("port", Object(&[("name", Text)]))])),
    ("serviceName", Text),
    ("servicePort", IntOrText),
]);
const HTTP_PATH: Shape = Object(&[("path", Text), ("pathType", Text), ("backend", BACKEND)]);
const RULE: Shape = Object(&[("host", Text), ("http", Object(&[("paths", List(&HTTP_PATH))]))]);
const SPEC: Shape = Object(&[
    ("ingressClassName", Text),
    ("defaultBackend", BACKEND),
    ("backend", BACKEND),
    ("rules", List(&RULE)),
]);

pub(super) const SHAPE: Shape =
    Object(&[("metadata", Object(&[("annotations", Shape::TEXT_MAP)])), ("spec", SPEC)]);

pub(super) fn is_ingress(request: &Request) -> bool {
    request.is_for("networking.k8s.io", "Ingress") || request.is_for("extensions", "Ingress")
}

#[derive(Clone, Copy)]
pub(super) struct Ingress<'a> {
    pub(super) meta: ObjectMeta<'a>,
    pub(super) spec: Json<'a>,
    pub(super) is_legacy: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Backend<'a> {
    pub(super) json: Json<'a>,
    /// Empty for a `resource` backend.
    pub(super) service: &'a str,
    pub(super) uses_annotation: bool,
}

impl<'a> Ingress<'a> {
    /// `version` stands in for a missing `apiVersion`.
    pub(super) fn new(object: Json<'a>, version: &str) -> Self {
        let is_legacy = object.get("apiVersion").non_empty().unwrap_or(version).ends_with("v1beta1");
        Self { meta: ObjectMeta::of(object), spec: object.get("spec"), is_legacy }
    }

    pub(super) fn rules(self) -> impl Iterator<Item = Json<'a>> {
        self.spec.get("rules").items()
    }

    pub(super) fn backend_of(self, path: Json<'a>) -> Backend<'a> {
        self.backend(path.get("backend"))
    }

    /// The default backend, if there is one, and its place.
    pub(super) fn default_backend(self) -> Option<(Backend<'a>, Path<'static>)> {
        let (field, at) = if self.is_legacy {
            ("backend", "spec.backend")
        } else {
            ("defaultBackend", "spec.defaultBackend")
        };
        let json = self.spec.get(field);
        json.is_present().then(|| (self.backend(json), Path::new(at)))
    }

    /// Visits the backend of each path, with its place.
    pub(super) fn for_each_path_backend(self, visit: &mut dyn FnMut(Backend<'a>, &Path)) {
        for (rule_index, rule) in self.rules().enumerate() {
            for (index, path) in paths_of(rule).enumerate() {
                visit(
                    self.backend_of(path),
                    &RULES.index(rule_index).field("http.paths").index(index).field("backend"),
                );
            }
        }
    }

    fn backend(self, json: Json<'a>) -> Backend<'a> {
        let (name, port) = if self.is_legacy {
            (json.get("serviceName"), json.get("servicePort"))
        } else {
            let service = json.get("service");
            (service.get("name"), service.get("port").get("name"))
        };
        Backend { json, service: name.text(), uses_annotation: port.text() == USE_ANNOTATION }
    }
}

pub(super) fn paths_of(rule: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    rule.get("http").get("paths").items()
}

/// An annotation that the AWS Load Balancer Controller reads for the service that it names.
#[derive(Clone, Copy)]
pub(super) enum AlbKey<'k> {
    Actions(&'k str),
    Conditions(&'k str),
}

impl<'k> AlbKey<'k> {
    pub(super) fn parse(key: &'k str, prefix: &str) -> Option<Self> {
        let name = key.strip_prefix(prefix)?;
        let actions = name.strip_prefix("/actions.").map(Self::Actions);
        actions.or_else(|| name.strip_prefix("/conditions.").map(Self::Conditions))
    }
}
