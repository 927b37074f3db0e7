//! The Gateway API plugin, which writes the weights to the `backendRefs` of routes.
//!
//! No schema covers a plugin's settings, and the plugin reads their keys in any letter case.

use super::rollout::{GATEWAY_PLUGIN, Rollout, Sides};
use super::routers::UNKNOWN_ROUTER;
use super::scope::{ROUTER_FIELDS, Scope, Target, Versions, three_versions};
use super::steps::RouteUse;
use crate::argo::model::ROUTING;
use crate::json::{AnyObject, Directory};
use crate::rule::rules;
use crate::{Findings, Json, Path, kinds};

rules! {
    /// Each route of the Gateway API plugin has the stable and the canary Service among its backends.
    ///
    /// The plugin changes the weights of these backends and adds neither. It passes over an HTTP or gRPC rule
    /// that looks like one of its own header routes: a rule with only the canary Service, or with a name from
    /// `managedRoutes`. `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: front}}}
    ///  ---
    ///  kind: HTTPRoute
    ///  spec:
    ///    rules:
    ///      - backendRefs:
    ///          - {name: web, port: 80}
    /// +        - {name: web-canary, port: 80}
    /// ```
    BACKENDS = "argo/gateway-backends";

    /// A `setHeaderRoute` step has a Gateway API route that takes header routes.
    ///
    /// The plugin adds a header route to `httpRoute` and `grpcRoute`, but to an entry of their lists only if
    /// it has `useHeaderRoutes`. Otherwise the step passes and does nothing. This is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - setHeaderRoute: {name: testers, match: [{headerName: beta, headerValue: {exact: "1"}}]}
    ///        trafficRouting:
    ///          managedRoutes: [{name: testers}]
    ///          plugins:
    ///            argoproj-labs/gatewayAPI:
    /// -            httpRoutes: [{name: front}]
    /// +            httpRoutes: [{name: front, useHeaderRoutes: true}]
    /// ```
    HEADER_ROUTES = "argo/gateway-header-routes";
}

const PLUGINS: Path = ROUTING.field("plugins");
const AT: Path = PLUGINS.key(GATEWAY_PLUGIN);

const FIELDS: &[&str] = &["spec.rules.name", "spec.rules.backendRefs.name"];

/// One kind of route, and the plugin's three ways to choose some.
struct RouteKind {
    versions: Versions,
    single: &'static str,
    list: &'static str,
    selector: &'static str,
    has_headers: bool,
}

const ROUTE_KINDS: [RouteKind; 4] = [
    RouteKind {
        versions: &three_versions(&kinds::HTTP_ROUTE, FIELDS),
        single: "httpRoute",
        list: "httpRoutes",
        selector: "httpRouteSelector",
        has_headers: true,
    },
    RouteKind {
        versions: &three_versions(&kinds::GRPC_ROUTE, FIELDS),
        single: "grpcRoute",
        list: "grpcRoutes",
        selector: "grpcRouteSelector",
        has_headers: true,
    },
    RouteKind {
        versions: &three_versions(&kinds::TCP_ROUTE, FIELDS),
        single: "tcpRoute",
        list: "tcpRoutes",
        selector: "tcpRouteSelector",
        has_headers: false,
    },
    RouteKind {
        versions: &three_versions(&kinds::TLS_ROUTE, FIELDS),
        single: "tlsRoute",
        list: "tlsRoutes",
        selector: "tlsRouteSelector",
        has_headers: false,
    },
];

pub(super) fn check(plugins: Json, scope: &mut Scope) {
    for (name, settings) in plugins.members() {
        if name == GATEWAY_PLUGIN {
            check_settings(settings, scope);
        } else if name.eq_ignore_ascii_case(GATEWAY_PLUGIN) {
            scope
                .findings()
                .risky(
                    &UNKNOWN_ROUTER,
                    &PLUGINS.key(name),
                    "the Gateway API plugin would not find its settings under this key",
                )
                .help(format_args!("write `{GATEWAY_PLUGIN}`"));
        }
    }
}

fn check_settings(settings: Json, scope: &mut Scope) {
    if settings.decode::<AnyObject>(&AT, scope.findings()).is_none() {
        return;
    }
    let namespace = Setting::of(settings, "namespace").text(&AT, scope.findings());
    for kind in &ROUTE_KINDS {
        for_each_route(settings, kind, scope, &mut |name, at, scope| {
            if let Some(namespace) = namespace {
                check_route(Target { versions: kind.versions, namespace, name }, kind, at, scope);
            }
        });
    }

    if !ROUTE_KINDS.iter().any(|kind| kind.is_chosen_by(settings)) {
        scope
            .findings()
            .required(&ROUTER_FIELDS, &AT, "the plugin has no route to write the weights to")
            .help("set `httpRoute`, `httpRoutes` or `httpRouteSelector`, or its twin for gRPC, TCP or TLS");
    } else if scope.rollout.steps.header_routes != RouteUse::Never
        && !ROUTE_KINDS.iter().any(|kind| kind.takes_header_routes(settings))
    {
        scope
            .findings()
            .risky(
                &HEADER_ROUTES,
                &AT,
                "no route here takes header routes, so `setHeaderRoute` would do nothing",
            )
            .help("set `useHeaderRoutes: true` on an entry of `httpRoutes` or `grpcRoutes`");
    }
}

/// Visits the name of each route of one kind, and reports the wrong types on the way.
fn for_each_route(
    settings: Json,
    kind: &RouteKind,
    scope: &mut Scope,
    visit: &mut dyn FnMut(&str, &Path, &mut Scope),
) {
    let single = Setting::of(settings, kind.single);
    if let Some(name) = single.text(&AT, scope.findings()).filter(|name| !name.is_empty()) {
        visit(name, &AT.field(single.key), scope);
    }
    let list = Setting::of(settings, kind.list);
    let list_at = AT.field(list.key);
    if list.value.decode::<Vec<AnyObject>>(&list_at, scope.findings()).is_none() {
        return;
    }
    for (index, entry) in list.value.items().enumerate() {
        let at = list_at.index(index);
        let flag = Setting::of(entry, "useHeaderRoutes");
        flag.value.decode::<bool>(&at.field(flag.key), scope.findings());
        if let Some(name) = Setting::of(entry, "name").text(&at, scope.findings()) {
            visit(name, &at, scope);
        }
    }
}

fn check_route(target: Target, kind: &RouteKind, at: &Path, scope: &mut Scope) {
    let Some(route) = scope.require(target, at) else { return };
    let rollout = scope.rollout;
    let (all, Sides { stable, canary }) = (route.at("spec.rules"), rollout.services());
    let rules: Vec<_> = match scope.directory(route, || Directory::of(all, backends)) {
        Some(directory) => {
            directory.items(all, [stable.name, canary.name]).into_iter().map(|(_, rule)| rule).collect()
        }
        None => all.items().collect(),
    };
    let rules = rules.iter().copied();
    let weighed = rules.clone().filter(|rule| !(kind.has_headers && looks_like_header_route(*rule, rollout)));
    for service in rollout.services().absent_from(weighed.flat_map(backends)) {
        if rules.clone().flat_map(backends).any(|backend| backend == service.name) {
            scope
                .mismatch(
                    &BACKENDS,
                    at,
                    format_args!(
                        "{target} has {service} only in a rule that the plugin takes for a header route"
                    ),
                )
                .help("put both Services in one rule, with no name from `managedRoutes`");
        } else {
            scope
                .mismatch(&BACKENDS, at, format_args!("{target} lacks {service}, so no weight could be set"))
                .help("add it to the `backendRefs` of a rule");
        }
    }
}

fn backends(rule: Json<'_>) -> impl Iterator<Item = &str> + Clone {
    rule.get("backendRefs").items().map(|backend| backend.get("name").text())
}

/// The plugin names its own rules like the managed route, with `-1`, `-2` and so on after the first.
fn looks_like_header_route(rule: Json, rollout: &Rollout) -> bool {
    let has_managed_name = rule.get("name").as_text().is_some_and(|name| {
        let numbered = name.rsplit_once('-').filter(|(_, number)| number.parse::<i64>().is_ok());
        rollout.manages(name) || numbered.is_some_and(|(stem, _)| rollout.manages(stem))
    });
    has_managed_name || backends(rule).eq([rollout.services().canary.name])
}

impl RouteKind {
    fn is_chosen_by(&self, settings: Json) -> bool {
        let value = |key| Setting::of(settings, key).value;
        // An empty selector chooses every route.
        !value(self.single).is_empty() || !value(self.list).is_empty() || value(self.selector).is_present()
    }

    fn takes_header_routes(&self, settings: Json) -> bool {
        let opts_in = |entry| Setting::of(entry, "useHeaderRoutes").value.is_true();
        self.has_headers
            && (!Setting::of(settings, self.single).value.is_empty()
                || Setting::of(settings, self.list).value.items().any(opts_in))
    }
}

/// A member of the plugin's settings, with its key as it is written.
#[derive(Clone, Copy)]
struct Setting<'a> {
    key: &'a str,
    value: Json<'a>,
}

impl<'a> Setting<'a> {
    /// Of several spellings Go takes the last, and the API server has sorted them.
    fn of(object: Json<'a>, key: &'a str) -> Self {
        let spellings = object
            .members()
            .filter(|(written, value)| written.eq_ignore_ascii_case(key) && value.is_present());
        let (key, value) = spellings.max_by_key(|(written, _)| *written).unwrap_or((key, Json::ABSENT));
        Self { key, value }
    }

    /// Returns `None` if it has a wrong type, and reports that.
    fn text(self, parent: &Path, findings: &mut Findings) -> Option<&'a str> {
        if self.value.is_absent() { Some("") } else { self.value.decode(&parent.field(self.key), findings) }
    }
}
