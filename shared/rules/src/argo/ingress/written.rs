//! The fields of an Ingress that rules depend on, as either API writes them.
//!
//! `IngressSpec` cannot stand in for these. It lacks the legacy API's backends, and it would report a wrong
//! type in fields that no rule reads, such as `tls`.

use std::collections::BTreeMap;

use k8s_openapi::api::networking::v1::{
    IngressBackend, IngressServiceBackend, IngressSpec, ServiceBackendPort,
};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;

use crate::{Findings, Json, Path};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    spec: Spec<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata<'a> {
    #[serde(borrow)]
    annotations: BTreeMap<&'a str, &'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec<'a> {
    ingress_class_name: &'a str,
    default_backend: Backend<'a>,
    /// The legacy API's name for the default backend.
    backend: Option<Backend<'a>>,
    rules: Vec<Rule<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule<'a> {
    host: &'a str,
    http: Http<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Http<'a> {
    #[serde(borrow)]
    paths: Vec<HttpPath<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HttpPath<'a> {
    path: &'a str,
    path_type: &'a str,
    backend: Backend<'a>,
}

/// The current API writes `service`, and the legacy one the other two.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Backend<'a> {
    service: Service<'a>,
    service_name: &'a str,
    service_port: Option<IntOrString>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Service<'a> {
    name: &'a str,
    port: Port<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Port<'a> {
    name: &'a str,
}

/// Reports each wrong type in these fields, and tells whether there was none.
pub(crate) fn has_right_types(object: Json, findings: &mut Findings) -> bool {
    object.decode::<Manifest>(&Path::ROOT, findings).is_some()
}

/// Reads a spec of the legacy API, which differs from the current one only in its backends.
pub(super) fn convert_legacy(spec: Json) -> IngressSpec {
    let (mut converted, legacy): (IngressSpec, Spec) = (spec.decode_leniently(), spec.decode_leniently());
    converted.default_backend = legacy.backend.map(|backend| IngressBackend {
        service: Some(backend.into_service()),
        resource: spec.at("backend.resource").decode_leniently(),
    });
    let rules = converted.rules.iter_mut().flatten();
    let paths = rules.flat_map(|rule| &mut rule.http).flat_map(|http| &mut http.paths);
    for (path, legacy) in paths.zip(legacy.rules.into_iter().flat_map(|rule| rule.http.paths)) {
        path.backend.service = Some(legacy.backend.into_service());
    }
    converted
}

impl Backend<'_> {
    fn into_service(self) -> IngressServiceBackend {
        let port = self.service_port.map(|port| match port {
            IntOrString::Int(number) => ServiceBackendPort { name: None, number: Some(number) },
            IntOrString::String(name) => ServiceBackendPort { name: Some(name), number: None },
        });
        IngressServiceBackend { name: self.service_name.to_owned(), port }
    }
}
