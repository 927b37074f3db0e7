//! Whether the routers can carry out each step.

use std::collections::BTreeSet;

use super::{DERIVED_NAMES, HEADER_MATCH, ROUTE_STEP, STEP_WEIGHT};
use crate::argo::rollout::{CANARY, ROUTING, Rollout};
use crate::kube::names;
use crate::{Findings, Json, Path};

const MAX_ROUTE_NAME_BYTES: usize = names::MAX_LABEL_BYTES - "conditions.".len();

pub(super) fn check(rollout: &Rollout, findings: &mut Findings) {
    let routers = Routers::of(rollout);
    let mut has_route_step = false;
    for (index, step) in rollout.canary.get("steps").items().enumerate() {
        let list_at = CANARY.field("steps");
        let step_at = list_at.index(index);
        for (kind, value) in step.members().filter(|(_, value)| value.is_present()) {
            let at = step_at.field(kind);
            match kind {
                "setWeight" => routers.check_weight(value, &at, findings),
                "experiment" => routers.check_experiment(value, &at, findings),
                "setHeaderRoute" => routers.check_header_route(value, &at, findings),
                "setMirrorRoute" => routers.check_mirror_route(value, &at, findings),
                _ => {}
            }
            has_route_step |= matches!(kind, "setHeaderRoute" | "setMirrorRoute");
        }
    }
    if has_route_step && routers.managed_routes.is_empty() {
        findings
            .required(
                &ROUTE_STEP,
                &ROUTING.field("managedRoutes"),
                "a step sets a route, but the controller makes only the routes listed here",
            )
            .help("list the name of each header and mirror route");
    }
}

/// What a Rollout's routers can do between them.
struct Routers<'a> {
    set: Vec<&'static str>,
    max_weight: i64,
    managed_routes: BTreeSet<&'a str>,
}

impl<'a> Routers<'a> {
    fn of(rollout: &Rollout<'a>) -> Self {
        let routing = rollout.routing;
        let named =
            ["alb", "istio", "smi", "apisix"].into_iter().filter(|name| routing.get(name).is_present());
        Self {
            set: named.chain((!routing.get("plugins").is_empty()).then_some("plugins")).collect(),
            max_weight: routing.get("maxTrafficWeight").int().unwrap_or(100),
            managed_routes: rollout.route_names(),
        }
    }

    fn has_any(&self, routers: &[&str]) -> bool {
        self.set.iter().any(|router| routers.contains(router))
    }

    fn check_weight(&self, weight: Json, at: &Path, findings: &mut Findings) {
        let (weight, max) = (weight.int().unwrap_or_default(), self.max_weight);
        if !(0..=max).contains(&weight) {
            findings
                .invalid(
                    &STEP_WEIGHT,
                    at,
                    format_args!("{weight} is out of range, so the Rollout would not start"),
                )
                .help(format_args!("use 0 to {max}"));
        }
    }

    fn check_experiment(&self, experiment: Json, at: &Path, findings: &mut Findings) {
        if self.has_any(&["alb", "smi", "istio", "plugins"]) {
            return;
        }
        for (index, template) in experiment.get("templates").items().enumerate() {
            if template.get("weight").is_present() {
                findings
                    .forbidden(
                        &STEP_WEIGHT,
                        &at.field("templates").index(index).field("weight"),
                        "nginx cannot send a share of traffic to an experiment, so the Rollout would not start",
                    )
                    .help("remove the weight, or route with ALB, SMI, Istio or a plugin");
            }
        }
    }

    fn check_header_route(&self, route: Json, at: &Path, findings: &mut Findings) {
        if !self.has_any(&["alb", "istio", "apisix", "plugins"]) {
            findings
                .forbidden(
                    &ROUTE_STEP,
                    at,
                    "no router here can route by header, so the Rollout would not start",
                )
                .help("remove the step, or route with ALB, Istio, APISIX or a plugin");
        }
        self.check_listed(route, at, findings);
        // A step without matches only takes the route away.
        if self.has_any(&["alb"]) && !route.get("match").is_empty() {
            check_alb_route_name(route.get("name").text(), &at.field("name"), findings);
            check_alb_matches(route.get("match"), &at.field("match"), findings);
        }
    }

    fn check_mirror_route(&self, route: Json, at: &Path, findings: &mut Findings) {
        if !self.has_any(&["istio"]) {
            findings
                .forbidden(&ROUTE_STEP, at, "only Istio can mirror traffic, so the Rollout would not start")
                .help("remove the step, or route with Istio");
        }
        self.check_listed(route, at, findings);
    }

    fn check_listed(&self, route: Json, at: &Path, findings: &mut Findings) {
        let name = route.get("name").text();
        if !self.managed_routes.is_empty() && !self.managed_routes.contains(name) {
            findings
                .not_found(
                    &ROUTE_STEP,
                    at,
                    format_args!("`{name}` is not a managed route, so the Rollout would not start"),
                )
                .help(format_args!("add it to `{ROUTING}.managedRoutes`"));
        }
    }
}

/// The name becomes a backend's service, and part of two annotation keys.
fn check_alb_route_name(name: &str, at: &Path, findings: &mut Findings) {
    if name.len() > MAX_ROUTE_NAME_BYTES || !names::is_dns_label(name) {
        findings
            .invalid(
                &DERIVED_NAMES,
                at,
                format_args!("the API server would refuse an Ingress with the route `{name}`"),
            )
            .help(format_args!(
                "use 1 to {MAX_ROUTE_NAME_BYTES} of `a-z`, `0-9` and `-`, with no `-` at either end"
            ));
    }
}

fn check_alb_matches(matches: Json, at: &Path, findings: &mut Findings) {
    for (index, header) in matches.items().enumerate() {
        let has = |kind| !header.get("headerValue").get(kind).is_empty();
        if !has("exact") || has("regex") || has("prefix") {
            findings
                .invalid(
                    &HEADER_MATCH,
                    &at.index(index),
                    "ALB routes match only exact values, so the Rollout would not start",
                )
                .help("set `headerValue.exact`, and neither `regex` nor `prefix`");
        }
    }
}
