//! Istio, whose weights the controller writes to the routes of VirtualServices.

pub(super) mod destinations;
mod fields;
pub(super) mod routes;
pub(super) mod subsets;

use std::collections::BTreeSet;

use destinations::Split;
use fields::{ISTIO, Istio, VirtualServiceReference};

use super::scope::{ROUTER_FIELDS, Scope};
use crate::Json;
use crate::argo::model::ROUTING;
use crate::rule::rules;

rules! {
    /// No route that carries Istio's weights is listed in `managedRoutes`.
    ///
    /// That list is for the header and mirror routes that the controller creates. It deletes every route of
    /// those names when it cleans up, and the traffic would go with the main route.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          istio: {virtualService: {name: front, routes: [primary]}}
    /// -        managedRoutes: [{name: primary}]
    /// +        managedRoutes: [{name: testers}]
    /// ```
    MANAGED_ROUTE = "argo/istio-managed-route";
}

pub(super) fn check(block: Json, scope: &mut Scope) {
    let Some(istio) = block.decode::<Istio>(&ISTIO, scope.findings()) else { return };
    let rule = istio.destination_rule.readable();
    if let Some(Some(rule)) = rule {
        subsets::check(rule, scope);
    }
    let (Some(single), Some(list)) = (istio.virtual_service.readable(), istio.virtual_services.readable())
    else {
        return;
    };
    check_managed_routes(single.iter().chain(list), scope);
    let split = rule.map(|rule| Split::new(scope.rollout, rule.as_ref()));
    match (single, list.is_empty()) {
        (Some(reference), true) => {
            routes::check(reference, split.as_ref(), &ISTIO.field("virtualService"), scope)
        }
        (None, false) => {
            for (index, reference) in list.iter().enumerate() {
                routes::check(reference, split.as_ref(), &ISTIO.field("virtualServices").index(index), scope);
            }
        }
        (Some(_), false) => scope
            .findings()
            .forbidden(&ROUTER_FIELDS, &ISTIO, "it has both `virtualService` and `virtualServices`")
            .help("move the one into the list"),
        (None, true) => scope
            .findings()
            .required(&ROUTER_FIELDS, &ISTIO, "it names no VirtualService to write the weights to")
            .help("set `virtualService` or `virtualServices`"),
    }
}

fn check_managed_routes<'r>(
    references: impl Iterator<Item = &'r VirtualServiceReference<'r>>,
    scope: &mut Scope,
) {
    let rollout = scope.rollout;
    let named = references.flat_map(|reference| reference.routes.iter().copied());
    let in_both: BTreeSet<_> = named.filter(|name| rollout.manages(name)).collect();
    for (index, route) in rollout.managed_routes().unwrap_or_default().iter().enumerate() {
        if in_both.contains(route.name) {
            scope
                .findings()
                .forbidden(
                    &MANAGED_ROUTE,
                    &ROUTING.field("managedRoutes").index(index).field("name"),
                    format_args!(
                        "`{}` also carries Istio's weights, and clean-up would delete it",
                        route.name
                    ),
                )
                .help("give header and mirror routes names of their own, and keep those out of `routes`");
        }
    }
}
