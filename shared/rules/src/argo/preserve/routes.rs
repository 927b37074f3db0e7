//! Puts back the paths that the controller adds to an ALB Ingress for header routes.

use std::collections::{BTreeMap, BTreeSet};

use super::repair::Repair;
use super::update::Update;
use crate::Json;
use crate::argo::ingress::{INGRESS_RULES, Ingress, paths_of, service_of};

/// Old paths whose service is missing from the new rule for their host.
#[derive(Default)]
pub(super) struct LostPaths<'a> {
    rules: Vec<NewRule<'a>>,
    /// The services of the lost paths.
    services: BTreeSet<String>,
    /// Those of them whose paths are put back.
    protected: BTreeSet<String>,
}

/// The first new rule with some host and an `http` block.
struct NewRule<'a> {
    index: usize,
    /// Each lost path as it was written, with its service.
    lost: Vec<(String, Json<'a>)>,
}

impl<'a> LostPaths<'a> {
    pub(super) fn of(update: &Update<'a>) -> Self {
        if !update.spec_changed {
            return Self::default();
        }
        let [new, old] = [update.new, update.old].map(|side| Ingress::new(side.object, update.version));
        let mut by_host = BTreeMap::new();
        for (index, rule) in new.rules().enumerate().filter(|(_, rule)| rule.http.is_some()) {
            by_host.entry(rule.host.as_deref().unwrap_or_default()).or_insert_with(|| {
                let kept: BTreeSet<_> = paths_of(rule).map(|path| service_of(&path.backend)).collect();
                (NewRule { index, lost: Vec::new() }, kept)
            });
        }
        for (rule, written) in old.rules().zip(update.old.spec.get("rules").items()) {
            let Some((target, kept)) = by_host.get_mut(rule.host.as_deref().unwrap_or_default()) else {
                continue;
            };
            for (path, written) in paths_of(rule).zip(written.at("http.paths").items()) {
                let service = service_of(&path.backend);
                if !service.is_empty() && !kept.contains(service) {
                    target.lost.push((service.to_owned(), written));
                }
            }
        }
        let rules: Vec<_> = by_host.into_values().map(|(rule, _)| rule).collect();
        let services = rules.iter().flat_map(|rule| &rule.lost).map(|(service, _)| service.clone()).collect();
        Self { rules, services, protected: BTreeSet::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.services.is_empty()
    }

    /// Whether an annotation, under some prefix, is the action of a lost path.
    pub(super) fn might_use(&self, key: &str) -> bool {
        let route = key.rsplit_once('/').and_then(|(_, name)| name.strip_prefix("actions."));
        route.is_some_and(|route| self.services.contains(route))
    }

    /// Marks a route's paths to be put back, and tells whether any were lost.
    pub(super) fn protect(&mut self, route: &str) -> bool {
        let was_lost = self.services.contains(route);
        if was_lost {
            self.protected.insert(route.to_owned());
        }
        was_lost
    }

    /// They go in front, since the first path that matches a request takes it.
    pub(super) fn restore(&self, repair: &mut Repair<'a>) {
        for rule in &self.rules {
            let protected = rule.lost.iter().filter(|(service, _)| self.protected.contains(service));
            let paths: Vec<_> = protected.map(|(_, path)| (*path).into()).collect();
            if !paths.is_empty() {
                repair.prepend(&INGRESS_RULES.index(rule.index).field("http.paths"), paths);
            }
        }
    }
}
