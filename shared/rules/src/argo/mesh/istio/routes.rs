//! Which routes of a VirtualService carry the weights.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::destinations::Split;
use super::fields::{Match, Route, VirtualServiceReference};
use crate::argo::mesh::scope::{Scope, Target, Versions, three_versions};
use crate::argo::mesh::steps::RouteUse;
use crate::json::Directory;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// The Rollout chooses routes that its VirtualService has, unless there is only one to choose.
    ///
    /// `routes` chooses by name, `tlsRoutes` by port and SNI hosts, and `tcpRoutes` by port. The controller
    /// marks the Rollout as invalid if an entry finds nothing, or if a list has several routes and no entry.
    /// `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        istio: {virtualService: {name: front}}
    /// +        istio: {virtualService: {name: front, routes: [primary]}}
    ///  ---
    ///  kind: VirtualService
    ///  spec:
    ///    http:
    ///      - {name: assets, route: [{destination: {host: assets}}]}
    ///      - {name: primary, route: [{destination: {host: web}}, {destination: {host: web-canary}}]}
    /// ```
    ROUTES = "argo/istio-routes";

    /// A VirtualService can take the Rollout's header and mirror routes beside its own.
    ///
    /// They are HTTP routes, so the step fails on a VirtualService without `http`, and `onMismatch` decides.
    /// Three faults are warnings. The controller loses track of a route that `routes` does not name once it
    /// has added another. When it sorts the routes, it multiplies those that share a name or have none. And
    /// it deletes the only route if that has a name from `managedRoutes`.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - setHeaderRoute: {name: testers, match: [{headerName: beta, headerValue: {exact: "1"}}]}
    ///          - setWeight: 20
    ///        trafficRouting:
    ///          managedRoutes: [{name: testers}]
    /// -        istio: {virtualService: {name: front}}
    /// +        istio: {virtualService: {name: front, routes: [primary]}}
    ///  ---
    ///  kind: VirtualService
    ///  spec:
    ///    http:
    ///      - {name: primary, route: [{destination: {host: web}}, {destination: {host: web-canary}}]}
    /// ```
    ADDED_ROUTES = "argo/istio-added-routes";
}

const VIRTUAL_SERVICE: Versions = &three_versions(
    &kinds::ISTIO_VIRTUAL_SERVICE,
    &["spec.http.name", "spec.http.route", "spec.tls", "spec.tcp"],
);

/// `split` is `None` if the Rollout's `destinationRule` has a wrong type.
pub(super) fn check(
    reference: &VirtualServiceReference,
    split: Option<&Split>,
    at: &Path,
    scope: &mut Scope,
) {
    let target = target_of(reference.name);
    let help = if target.namespace.is_empty() {
        "create it, or correct the name"
    } else {
        "create it, or correct the name; what follows its last dot is read as the namespace"
    };
    let Some(object) = scope.require_or(target, at, help) else { return };
    let spec = object.get("spec");
    let lists = Protocol::ALL.map(|protocol| (protocol, spec.get(protocol.list())));
    if !lists.iter().any(|(_, routes)| routes.is_list()) {
        return scope
            .mismatch(&ROUTES, at, format_args!("{target} has no `http`, `tls` or `tcp` routes"))
            .help("add a route that leads to both the stable and the canary pods");
    }
    for (protocol, routes) in lists {
        let excerpt =
            (protocol == Protocol::Http).then(|| excerpt(object, routes, reference, scope)).flatten();
        let list = match excerpt {
            Some(excerpt) => {
                let (indexes, routes) = excerpt
                    .into_iter()
                    .map(|(index, route)| (index, route.decode_leniently::<Route>()))
                    .unzip();
                RouteList { target, protocol, routes, indexes, at }
            }
            None => {
                RouteList { target, protocol, routes: routes.decode_leniently(), indexes: Vec::new(), at }
            }
        };
        if !routes.is_list() {
            list.check_absence(reference, scope);
            continue;
        }
        if protocol == Protocol::Http {
            list.check_room_for_managed_routes(reference, scope);
        }
        for (index, route) in list.chosen_by(reference, scope) {
            let index = list.indexes.get(index).unwrap_or(&index);
            if let Some(split) = split {
                split.check(
                    route,
                    &format_args!("`spec.{}[{index}]` of {target}", protocol.list()),
                    at,
                    scope,
                );
            }
        }
    }
}

/// The `http` routes that matter to a Rollout that names its own, so that many can share a VirtualService.
fn excerpt<'c>(
    object: Json,
    routes: Json<'c>,
    reference: &VirtualServiceReference,
    scope: &Scope,
) -> Option<Vec<(usize, Json<'c>)>> {
    if reference.routes.is_empty() {
        return None;
    }
    let directory = scope.directory(object, || Directory::of(routes, |route| [route.get("name").text()]))?;
    let rollout = scope.rollout;
    // One shared name is enough for the warning about those.
    let shared_name = directory.repeated_keys().find(|name| !rollout.manages(name));
    let shared_name = shared_name.filter(|_| rollout.managed_routes().is_some_and(|list| !list.is_empty()));
    Some(directory.items(routes, reference.routes.iter().copied().chain(shared_name)))
}

/// A name may end in a namespace, and then in `.cluster.local`.
fn target_of(written: &str) -> Target<'_> {
    let qualified = written.strip_suffix(".cluster.local").unwrap_or(written);
    let (name, namespace) = qualified.rsplit_once('.').unwrap_or((qualified, ""));
    Target { versions: VIRTUAL_SERVICE, namespace, name }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Http,
    Tls,
    Tcp,
}

impl Protocol {
    const ALL: [Self; 3] = [Self::Http, Self::Tls, Self::Tcp];

    /// The VirtualService's field that lists the routes.
    fn list(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Tls => "tls",
            Self::Tcp => "tcp",
        }
    }

    /// The Rollout's field that chooses among them.
    fn chooser(self) -> &'static str {
        match self {
            Self::Http => "routes",
            Self::Tls => "tlsRoutes",
            Self::Tcp => "tcpRoutes",
        }
    }

    /// What each entry of that field asks for.
    fn wanted_by<'a>(self, reference: &'a VirtualServiceReference) -> Box<dyn Iterator<Item = Key<'a>> + 'a> {
        let connection = |entry: &'a Match| {
            // The controller does not drop a repeated host here, so such an entry finds nothing.
            let mut hosts = entry.sni_hosts.clone();
            hosts.sort_unstable();
            Key::Connection(entry.port, hosts)
        };
        match self {
            Self::Http => Box::new(reference.routes.iter().copied().map(Key::Name)),
            Self::Tls => Box::new(reference.tls_routes.iter().map(connection)),
            Self::Tcp => {
                Box::new(reference.tcp_routes.iter().map(|entry| Key::Connection(entry.port, Vec::new())))
            }
        }
    }

    /// Returns `None` for a route with several ports, which no entry can choose.
    fn key_of<'a>(self, route: &Route<'a>) -> Option<Key<'a>> {
        if self == Self::Http {
            return Some(Key::Name(route.name));
        }
        let port = route.matches.first().map_or(0, |first| first.port);
        let mut hosts: Vec<_> = route.matches.iter().flat_map(|it| it.sni_hosts.iter().copied()).collect();
        hosts.sort_unstable();
        hosts.dedup();
        route.matches.iter().all(|it| it.port == port).then_some(Key::Connection(port, hosts))
    }
}

/// What a Rollout knows a route by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Name(&'a str),
    /// A port, which is 0 if there is none, and sorted SNI hosts.
    Connection(i64, Vec<&'a str>),
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "named `{name}`"),
            Self::Connection(port, hosts) => {
                if *port == 0 {
                    f.write_str("without a port")
                } else {
                    write!(f, "for only the port {port}")
                }?;
                if hosts.is_empty() {
                    Ok(())
                } else {
                    write!(f, " and with the SNI hosts `{}`", hosts.join("`, `"))
                }
            }
        }
    }
}

/// One of a VirtualService's three lists of routes.
struct RouteList<'l> {
    target: Target<'l>,
    protocol: Protocol,
    routes: Vec<Route<'l>>,
    /// If `routes` is an excerpt, the index of each in the whole list.
    indexes: Vec<usize>,
    /// The Rollout's reference to the VirtualService.
    at: &'l Path<'l>,
}

type Numbered<'r, 'l> = (usize, &'r Route<'l>);

impl<'l> RouteList<'l> {
    /// The routes that carry the weights, each once. It reports each entry that finds none.
    fn chosen_by(&self, reference: &VirtualServiceReference, scope: &mut Scope) -> Vec<Numbered<'_, 'l>> {
        let Self { target, protocol, at, .. } = *self;
        let mut wanted = protocol.wanted_by(reference).peekable();
        if wanted.peek().is_none() {
            return self.only_route(scope).into_iter().collect();
        }
        let mut by_key = BTreeMap::<Key, Vec<Numbered>>::new();
        for (index, route) in self.routes.iter().enumerate() {
            let Some(key) = protocol.key_of(route) else { continue };
            let alike = by_key.entry(key).or_default();
            // A name chooses only the first route that has it.
            if alike.is_empty() || protocol != Protocol::Http {
                alike.push((index, route));
            }
        }
        let rollout = scope.rollout;
        let mut chosen = Vec::new();
        // An entry that names a managed route has a finding of its own.
        for key in wanted.filter(|key| !matches!(key, Key::Name(name) if rollout.manages(name))) {
            match by_key.get_mut(&key) {
                // This empties the entry, so a repeated key chooses nothing twice.
                Some(routes) => chosen.append(routes),
                None => scope
                    .mismatch(&ROUTES, at, format_args!("{target} has no `{}` route {key}", protocol.list()))
                    .help(format_args!("make the entry of `{}` agree with a route", protocol.chooser())),
            }
        }
        chosen
    }

    /// The route that a Rollout without entries means.
    fn only_route(&self, scope: &mut Scope) -> Option<Numbered<'_, 'l>> {
        let Self { target, protocol, at, .. } = *self;
        let (list, chooser) = (protocol.list(), protocol.chooser());
        let rollout = scope.rollout;
        let mut candidates: Vec<_> = self.routes.iter().enumerate().collect();
        if protocol == Protocol::Http && candidates.len() > 1 {
            rollout.managed_routes()?;
            candidates.retain(|(_, route)| !rollout.manages(route.name));
        }
        match *candidates {
            [only] => return Some(only),
            [] if protocol == Protocol::Http => {}
            [] => scope
                .mismatch(
                    &ROUTES,
                    at,
                    format_args!("{target} has an empty `{list}`, which crashes the controller"),
                )
                .help("remove that list"),
            _ => scope
                .mismatch(
                    &ROUTES,
                    at,
                    format_args!("{target} has several `{list}` routes, and none is chosen"),
                )
                .help(format_args!("list those that carry the weights in `{chooser}`")),
        }
        None
    }

    /// Checks that the Rollout has no use for this list, which the VirtualService lacks.
    fn check_absence(&self, reference: &VirtualServiceReference, scope: &mut Scope) {
        let Self { target, protocol, at, .. } = *self;
        let steps = &scope.rollout.steps;
        let adds_routes = steps.header_routes != RouteUse::Never || steps.mirror_routes != RouteUse::Never;
        if protocol == Protocol::Http && adds_routes {
            scope
                .mismatch(
                    &ADDED_ROUTES,
                    at,
                    format_args!("{target} has no `http` routes, so a header or mirror step would fail"),
                )
                .help("remove those steps, or route the traffic as HTTP");
        } else if protocol.wanted_by(reference).next().is_some() {
            let (list, chooser) = (protocol.list(), protocol.chooser());
            scope
                .findings()
                .risky(
                    &ROUTES,
                    at,
                    format_args!("{target} has no `{list}` routes, so `{chooser}` does nothing"),
                )
                .help(format_args!("remove `{chooser}`, or add those routes"));
        }
    }

    fn check_room_for_managed_routes(&self, reference: &VirtualServiceReference, scope: &mut Scope) {
        let Self { target, at, .. } = *self;
        let rollout = scope.rollout;
        if rollout.managed_routes().is_none_or(<[_]>::is_empty) {
            return;
        }
        let own: Vec<_> =
            self.routes.iter().map(|route| route.name).filter(|name| !rollout.manages(name)).collect();
        let mut warn = |fault: &str, help: &str| {
            scope.findings().risky(&ADDED_ROUTES, at, format_args!("{target} {fault}")).help(help);
        };
        // Beside a header route the controller still finds a route without a name. Beside a mirror it finds none.
        let loses_track_of = |name: &str| {
            rollout.steps.mirror_routes == RouteUse::DuringWeights
                || (rollout.steps.header_routes == RouteUse::DuringWeights && !name.is_empty())
        };
        match (reference.routes.is_empty(), own.as_slice()) {
            (true, []) if !self.routes.is_empty() => warn(
                "has only `http` routes that are in `managedRoutes`, and clean-up would delete them",
                "take the main route out of `managedRoutes`",
            ),
            (true, [only]) if loses_track_of(only) => warn(
                "would get no weights while a header or mirror route is in place",
                "name its main route in `routes`",
            ),
            (false, names) if names.iter().copied().collect::<BTreeSet<_>>().len() < names.len() => warn(
                "has `http` routes that share a name or have none, which the controller multiplies at each change",
                "give each route a name of its own",
            ),
            _ => {}
        }
    }
}
