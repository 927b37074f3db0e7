//! Puts back the paths that the controller adds to an ALB Ingress for header routes.

use std::collections::{BTreeMap, BTreeSet};

use super::repair::Repair;
use super::update::Update;
use crate::Json;
use crate::argo::ingress::{RULES, paths_of};

/// Old paths whose service is missing from the new rule for their host.
#[derive(Default)]
pub(super) struct LostPaths<'a> {
    rules: Vec<NewRule<'a>>,
    services: BTreeSet<&'a str>,
    protected: BTreeSet<&'a str>,
}

/// The first new rule with some host and an `http` block.
struct NewRule<'a> {
    index: usize,
    services: BTreeSet<&'a str>,
    lost: Vec<(&'a str, Json<'a>)>,
}

impl<'a> LostPaths<'a> {
    pub(super) fn of(&Update { new, old, spec_changed, .. }: &Update<'a, '_>) -> Self {
        let mut lost = Self::default();
        if !spec_changed {
            return lost;
        }
        let mut by_host = BTreeMap::new();
        for (index, rule) in new.rules().enumerate().filter(|(_, rule)| rule.get("http").is_object()) {
            by_host.entry(rule.get("host").text()).or_insert_with(|| {
                let mut services = BTreeSet::new();
                services.extend(paths_of(rule).map(|path| new.backend_of(path).service));
                lost.rules.push(NewRule { index, services, lost: Vec::new() });
                lost.rules.len() - 1
            });
        }
        for rule in old.rules() {
            let target = by_host.get(rule.get("host").text()).and_then(|place| lost.rules.get_mut(*place));
            let Some(target) = target else { continue };
            for path in paths_of(rule) {
                let service = old.backend_of(path).service;
                if !service.is_empty() && !target.services.contains(service) {
                    target.lost.push((service, path));
                    lost.services.insert(service);
                }
            }
        }
        lost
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
        let lost = self.services.get(route).copied();
        self.protected.extend(lost);
        lost.is_some()
    }

    /// They go in front, since the first path that matches a request takes it.
    pub(super) fn restore(&self, repair: &mut Repair<'a>) {
        for rule in &self.rules {
            let protected = rule.lost.iter().filter(|(service, _)| self.protected.contains(service));
            let paths: Vec<_> = protected.map(|(_, path)| (*path).into()).collect();
            if !paths.is_empty() {
                repair.prepend(&RULES.index(rule.index).field("http.paths"), paths);
            }
        }
    }
}
