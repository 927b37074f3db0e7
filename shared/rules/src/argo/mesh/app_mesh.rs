//! AWS App Mesh, whose weights the controller writes to the VirtualRouter behind a VirtualService.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde::Deserialize;

use super::rollout::{Named, Side, Sides};
use super::scope::{ROUTER_FIELDS, Scope, Target, Versions};
use crate::argo::model::ROUTING;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// App Mesh's VirtualService has a VirtualRouter, each of whose routes has exactly two targets.
    ///
    /// The controller writes the weights to those targets. It marks the Rollout as invalid if any route of
    /// the router has another number of them, even one that the Rollout does not name. `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          appMesh:
    ///            virtualService: {name: front}
    ///            virtualNodeGroup: {stableVirtualNodeRef: {name: old}, canaryVirtualNodeRef: {name: new}}
    ///  ---
    ///  apiVersion: appmesh.k8s.aws/v1beta2
    ///  kind: VirtualService
    ///  spec:
    /// -  provider: {virtualNode: {virtualNodeRef: {name: old}}}
    /// +  provider: {virtualRouter: {virtualRouterRef: {name: front}}}
    /// ```
    ROUTER = "argo/app-mesh-router";

    /// Each App Mesh route that the Rollout weighs exists, and leads to both of its virtual nodes.
    ///
    /// The controller passes over a route or a target that it cannot find, so the release goes on while the
    /// traffic stays where it was. Without `routes` it weighs every route. This is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          appMesh:
    /// -          virtualService: {name: front, routes: [main]}
    /// +          virtualService: {name: front, routes: [primary]}
    ///            virtualNodeGroup: {stableVirtualNodeRef: {name: old}, canaryVirtualNodeRef: {name: new}}
    ///  ---
    ///  apiVersion: appmesh.k8s.aws/v1beta2
    ///  kind: VirtualService
    ///  spec: {provider: {virtualRouter: {virtualRouterRef: {name: front}}}}
    ///  ---
    ///  kind: VirtualRouter
    ///  spec:
    ///    routes:
    ///      - name: primary
    ///        httpRoute:
    ///          action: {weightedTargets: [{virtualNodeRef: {name: old}}, {virtualNodeRef: {name: new}}]}
    /// ```
    TARGETS = "argo/app-mesh-targets";
}

const AT: Path = ROUTING.field("appMesh");
const SERVICE_AT: Path = AT.field("virtualService");

const ROUTER_REFERENCE: &str = "spec.provider.virtualRouter.virtualRouterRef";
const VIRTUAL_SERVICE: Versions = &[kinds::APP_MESH_VIRTUAL_SERVICE.reading(&[ROUTER_REFERENCE])];
const VIRTUAL_ROUTER: Versions = &[kinds::APP_MESH_VIRTUAL_ROUTER.reading(&["spec.routes"])];

/// The controller reads the first of these that a route has.
const ROUTE_TYPES: [&str; 4] = ["httpRoute", "tcpRoute", "http2Route", "grpcRoute"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AppMesh<'a> {
    #[serde(borrow)]
    virtual_service: Option<ServiceReference<'a>>,
    virtual_node_group: Option<NodeGroup<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ServiceReference<'a> {
    name: &'a str,
    routes: Vec<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NodeGroup<'a> {
    #[serde(borrow)]
    stable_virtual_node_ref: Named<'a>,
    canary_virtual_node_ref: Named<'a>,
}

pub(super) fn check(block: Json, scope: &mut Scope) {
    let Some(app_mesh) = block.decode::<AppMesh>(&AT, scope.findings()) else { return };
    let group = app_mesh.virtual_node_group.unwrap_or_default();
    let nodes = Sides {
        stable: Side { role: "stable virtual node", name: group.stable_virtual_node_ref.name },
        canary: Side { role: "canary virtual node", name: group.canary_virtual_node_ref.name },
    };
    if nodes.stable.name.is_empty() || nodes.canary.name.is_empty() {
        scope
            .findings()
            .required(
                &ROUTER_FIELDS,
                &AT.field("virtualNodeGroup"),
                "the controller needs two virtual nodes to point at the pods",
            )
            .help("name both `stableVirtualNodeRef` and `canaryVirtualNodeRef`");
    }
    let service = app_mesh.virtual_service.unwrap_or_default();
    if let Some((router, all_routes)) = find_router(service.name, scope) {
        check_routes(router, all_routes, &service.routes, nodes, scope);
    }
}

/// The VirtualRouter and its routes. Returns `None` if there is none to judge; a finding already says so.
fn find_router<'c>(service: &str, scope: &mut Scope<'_, '_, 'c>) -> Option<(Target<'c>, Json<'c>)> {
    let service = Target::beside_rollout(VIRTUAL_SERVICE, service);
    let reference = scope.require(service, &SERVICE_AT)?.at(ROUTER_REFERENCE);
    let Some(name) = reference.get("name").non_empty() else {
        scope
            .mismatch(
                &ROUTER,
                &SERVICE_AT,
                format_args!("{service} has no VirtualRouter to carry the weights"),
            )
            .help(format_args!("name one in its `{ROUTER_REFERENCE}`"));
        return None;
    };
    let router = Target { versions: VIRTUAL_ROUTER, namespace: reference.get("namespace").text(), name };
    Some((router, scope.require(router, &SERVICE_AT)?.at("spec.routes")))
}

fn check_routes(router: Target, all_routes: Json, weighed: &[&str], nodes: Sides, scope: &mut Scope) {
    if all_routes.is_empty() {
        return scope
            .mismatch(&ROUTER, &SERVICE_AT, format_args!("{router} has no routes"))
            .help("add one that leads to both virtual nodes");
    }
    let weighed: BTreeSet<_> = weighed.iter().copied().collect();
    for route in all_routes.items() {
        let name = route.get("name").text();
        let rule = ROUTE_TYPES.into_iter().map(|field| route.get(field)).find(|rule| rule.is_present());
        let targets = rule.unwrap_or_default().at("action.weightedTargets").items();
        let count = targets.clone().count();
        if count != 2 {
            scope
                .mismatch(
                    &ROUTER,
                    &SERVICE_AT,
                    format_args!("the route `{name}` of {router} needs 2 `weightedTargets`, and has {count}"),
                )
                .help("give it one for each virtual node");
        } else if weighed.is_empty() || weighed.contains(name) {
            check_targets(&format_args!("the route `{name}` of {router}"), targets, nodes, scope);
        }
    }
    let existing: BTreeSet<_> = all_routes.items().map(|route| route.get("name").text()).collect();
    for name in weighed.iter().filter(|name| !existing.contains(*name)) {
        scope
            .findings()
            .risky(&TARGETS, &SERVICE_AT, format_args!("{router} has no route `{name}` to carry the weights"))
            .help("correct the name in `routes`");
    }
}

fn check_targets<'a>(
    route: &dyn Display,
    targets: impl Iterator<Item = Json<'a>> + Clone,
    nodes: Sides,
    scope: &mut Scope,
) {
    let references = targets.map(|target| target.get("virtualNodeRef"));
    if references.clone().any(Json::is_absent) {
        return scope
            .mismatch(
                &ROUTER,
                &SERVICE_AT,
                format_args!("{route} has a target that the controller cannot read"),
            )
            .help("name each target by `virtualNodeRef`, not by ARN");
    }
    for node in nodes.absent_from(references.map(|reference| reference.get("name").text())) {
        scope
            .findings()
            .risky(&TARGETS, &SERVICE_AT, format_args!("{route} does not lead to {node}"))
            .help("name it in a target's `virtualNodeRef`, or list the Rollout's own routes in `routes`");
    }
}
