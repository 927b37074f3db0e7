//! Which annotations an Ingress's backends use, indexed by service.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::networking::v1::{HTTPIngressPath, IngressBackend};

use crate::argo::alb_key::AlbKey;
use crate::argo::ingress::{Ingress, paths_of, service_of, uses_annotation};

#[derive(Default)]
pub(super) struct Usage<'a> {
    services: BTreeMap<&'a str, Service<'a>>,
    /// The resources of the backends that name no service.
    resources: BTreeSet<[&'a str; 3]>,
}

/// A service that some backend names.
#[derive(Default)]
pub(super) struct Service<'a> {
    pub(super) uses_action: bool,
    pub(super) action: Option<&'a str>,
    pub(super) conditions: Option<&'a str>,
    /// What its paths match by themselves. `None` if only the default backend names it.
    pub(super) paths: Option<Matches>,
}

/// The kinds of value that hosts and paths are matched with.
#[derive(Clone, Copy, Default)]
pub(super) struct Matches {
    pub(super) host: Kinds,
    pub(super) path: Kinds,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Kinds {
    pub(super) plain: bool,
    pub(super) regex: bool,
}

impl<'a> Usage<'a> {
    pub(super) fn of(ingress: &'a Ingress, prefix: &str) -> Self {
        let mut usage = Self::default();
        let regex_paths = uses_regex_paths(ingress, prefix);
        for rule in ingress.rules() {
            let has_host = rule.host.as_ref().is_some_and(|host| !host.is_empty());
            for path in paths_of(rule) {
                if let Some(service) = usage.add(&path.backend) {
                    service.paths.get_or_insert_default().add(has_host, path, regex_paths);
                }
            }
        }
        if let Some((backend, _)) = ingress.default_backend() {
            usage.add(backend);
        }
        for (key, value) in ingress.meta.annotations().members() {
            usage.add_annotation(AlbKey::parse(key, prefix), value.text());
        }
        usage
    }

    fn add(&mut self, backend: &'a IngressBackend) -> Option<&mut Service<'a>> {
        if service_of(backend).is_empty() {
            self.resources.insert(resource_of(backend));
            return None;
        }
        let service = self.services.entry(service_of(backend)).or_default();
        service.uses_action |= uses_annotation(backend);
        Some(service)
    }

    fn add_annotation(&mut self, key: Option<AlbKey>, text: &'a str) {
        let Some(key @ (AlbKey::Actions(name) | AlbKey::Conditions(name))) = key else { return };
        match (key, self.services.get_mut(name)) {
            (AlbKey::Actions(_), Some(service)) => service.action = Some(text),
            (AlbKey::Conditions(_), Some(service)) => service.conditions = Some(text),
            (_, None) => {}
        }
    }

    pub(super) fn service(&self, name: &str) -> Option<&Service<'a>> {
        self.services.get(name)
    }

    pub(super) fn lacks_action(&self, name: &str) -> bool {
        self.service(name).is_some_and(|service| service.uses_action && service.action.is_none())
    }

    /// Whether there is a backend equal to this one, which names no service.
    pub(super) fn has_serviceless(&self, backend: &IngressBackend) -> bool {
        self.resources.contains(&resource_of(backend))
    }
}

impl Matches {
    fn add(&mut self, has_host: bool, path: &HTTPIngressPath, regex_paths: bool) {
        self.host.plain |= has_host;
        if path.path.as_ref().is_some_and(|pattern| !pattern.is_empty()) {
            let is_regex = regex_paths && matches!(path.path_type.as_str(), "" | "ImplementationSpecific");
            self.path.regex |= is_regex;
            self.path.plain |= !is_regex;
        }
    }
}

fn uses_regex_paths(ingress: &Ingress, prefix: &str) -> bool {
    ingress.meta.annotations().members().any(|(key, value)| {
        matches!(value.text(), "1" | "t" | "T" | "true" | "True" | "TRUE")
            && key.strip_suffix("/use-regex-path-match") == Some(prefix)
    })
}

/// The API group, kind and name of a `resource` backend.
fn resource_of(backend: &IngressBackend) -> [&str; 3] {
    backend.resource.as_ref().map_or([""; 3], |resource| {
        [resource.api_group.as_deref().unwrap_or_default(), &resource.kind, &resource.name]
    })
}
