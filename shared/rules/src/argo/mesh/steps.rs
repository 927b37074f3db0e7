//! What a canary's steps ask of its routers. Their own faults, wrong types too, are other policies' to report.

use std::collections::BTreeSet;

use crate::Json;

pub(super) struct Steps {
    /// An experiment may add destinations and subsets of its own to a router's objects.
    pub(super) has_experiment: bool,
    pub(super) header_routes: RouteUse,
    pub(super) mirror_routes: RouteUse,
}

/// How the steps use one sort of managed route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RouteUse {
    Never,
    /// No step sets a weight while such a route is in place.
    BetweenWeights,
    DuringWeights,
}

impl Steps {
    pub(super) fn read(steps: Json) -> Self {
        Self {
            has_experiment: steps.items().any(|step| step.get("experiment").is_present()),
            header_routes: RouteUse::of(steps, "setHeaderRoute"),
            mirror_routes: RouteUse::of(steps, "setMirrorRoute"),
        }
    }
}

impl RouteUse {
    fn of(steps: Json, action: &str) -> Self {
        let mut found = Self::Never;
        let mut in_place = BTreeSet::new();
        for step in steps.items() {
            let route = step.get(action);
            if !route.get("match").is_empty() {
                in_place.insert(route.get("name").text());
                found = Self::BetweenWeights;
            } else if route.is_present() {
                // A step without matches takes its route away.
                in_place.remove(route.get("name").text());
            }
            if !in_place.is_empty() && step.get("setWeight").is_present() {
                return Self::DuringWeights;
            }
        }
        found
    }
}
