//! Apache APISIX, whose weights the controller writes to the rules of an ApisixRoute.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::scope::{ROUTER_FIELDS, Scope, Target, Versions};
use crate::argo::model::ROUTING;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// The ApisixRoute has each rule that the Rollout names, with both Services among its backends.
    ///
    /// The controller changes the weights of these backends and adds none. Without `rules`, it looks for a
    /// rule that is named like the ApisixRoute itself. `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        apisix: {route: {name: front}}
    /// +        apisix: {route: {name: front, rules: [main]}}
    ///  ---
    ///  kind: ApisixRoute
    ///  spec:
    ///    http:
    ///      - {name: main, backends: [{serviceName: web}, {serviceName: web-canary}]}
    /// ```
    ROUTE_RULES = "argo/apisix-rules";
}

const AT: Path = ROUTING.field("apisix");

const APISIX_ROUTE: Versions =
    &[kinds::APISIX_ROUTE.reading(&["spec.http.name", "spec.http.backends.serviceName"])];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Apisix<'a> {
    #[serde(borrow)]
    route: Option<RouteReference<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RouteReference<'a> {
    name: &'a str,
    rules: Vec<&'a str>,
}

pub(super) fn check(block: Json, scope: &mut Scope) {
    let Some(apisix) = block.decode::<Apisix>(&AT, scope.findings()) else { return };
    let at = AT.field("route");
    let Some(route) = apisix.route else {
        return scope
            .findings()
            .required(&ROUTER_FIELDS, &at, "the controller crashes without an ApisixRoute to write to")
            .help("name one");
    };
    let target = Target::beside_rollout(APISIX_ROUTE, route.name);
    let Some(object) = scope.require(target, &at) else { return };

    let mut rules_by_name = BTreeMap::new();
    for rule in object.at("spec.http").items() {
        rules_by_name.entry(rule.get("name").text()).or_insert(rule);
    }
    let names = if route.rules.is_empty() { &[route.name] } else { route.rules.as_slice() };
    let mut seen = BTreeSet::new();
    for name in names.iter().copied().filter(|name| seen.insert(*name)) {
        let Some(rule) = rules_by_name.get(name) else {
            scope
                .mismatch(&ROUTE_RULES, &at, format_args!("{target} has no rule `{name}` in `spec.http`"))
                .help("list the rules that carry the weights in `rules`");
            continue;
        };
        let backends = rule.get("backends").items().map(|backend| backend.get("serviceName").text());
        for service in scope.rollout.services().absent_from(backends) {
            scope
                .mismatch(&ROUTE_RULES, &at, format_args!("the rule `{name}` of {target} lacks {service}"))
                .help("add it to that rule's `backends`");
        }
    }
}
