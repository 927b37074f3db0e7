//! The annotation keys and backends that the controller builds from a Rollout's fields.

use crate::argo::model::{CANARY, Canary, NGINX, ROUTING, Router, STEPS};
use crate::kube::names;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The annotation keys and backends that the controller derives are legal and distinct.
    ///
    /// It builds them from `annotationPrefix`, the keys of nginx's annotations, the action service
    /// (`rootService`, or else `stableService`) and the names of header routes. If one is illegal, the API
    /// server refuses the Ingress in the middle of a release. If a managed route is named like the action
    /// service, cleaning it up deletes the main route.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          nginx:
    ///            stableIngress: public
    /// -          annotationPrefix: nginx.example.com/
    /// +          annotationPrefix: nginx.example.com
    /// ```
    DERIVED_NAMES = "argo/derived-names";
}

const MAX_ACTION_SERVICE_BYTES: usize = names::MAX_LABEL_BYTES - "actions.".len();
const MAX_ROUTE_NAME_BYTES: usize = names::MAX_LABEL_BYTES - "conditions.".len();

pub(super) fn check(canary: &Canary, findings: &mut Findings) {
    let routing = &canary.traffic_routing;
    if let Some((nginx, router)) = routing.nginx.as_ref().zip(routing.nginx_router()) {
        check_prefix(router, findings);
        for key in nginx.additional_ingress_annotations.keys() {
            check_canary_annotation("additionalIngressAnnotations", key, router.prefix(), findings);
        }
        for key in nginx.canary_ingress_annotations.keys() {
            check_canary_annotation("canaryIngressAnnotations", key, "", findings);
        }
    }
    if let Some(router) = routing.alb_router() {
        check_prefix(router, findings);
        check_action_service(canary, findings);
        for (index, step) in canary.readable_steps() {
            if let Some(route) = step.set_header_route.as_ref().filter(|route| !route.matches.is_empty()) {
                check_alb_route_name(route.name, &STEPS.index(index).field("setHeaderRoute.name"), findings);
            }
        }
    }
}

fn check_prefix(router: Router, findings: &mut Findings) {
    let prefix = router.prefix();
    if !names::is_subdomain(&lower_case(prefix)) {
        findings
            .invalid(
                &DERIVED_NAMES,
                &router.fields.at.field("annotationPrefix"),
                format_args!(
                    "`{prefix}` is not a DNS subdomain, so the API server would refuse every weight"
                ),
            )
            .help(if prefix.ends_with('/') { "remove the trailing `/`" } else { names::SUBDOMAIN_HELP });
    }
}

/// The controller copies the key to the canary Ingress, and puts `prefix` before it unless it is there.
fn check_canary_annotation(field: &str, key: &str, prefix: &str, findings: &mut Findings) {
    // The prefix has a check of its own.
    let is_legal = if key.starts_with(prefix) {
        names::is_qualified_name(&lower_case(key))
    } else {
        !key.is_empty() && names::is_label_value(&lower_case(key))
    };
    if !is_legal {
        findings
            .invalid(
                &DERIVED_NAMES,
                &NGINX.at.field(field).key(key),
                "this makes no legal annotation key, so the API server would refuse the canary Ingress",
            )
            .help(if key.contains('/') && !key.starts_with(prefix) {
                "move a key with another prefix to `canaryIngressAnnotations`"
            } else {
                names::QUALIFIED_NAME_HELP
            });
    }
}

/// Go's `strings.ToLower`, for the characters that it turns into ASCII. No other can be in a legal key.
fn lower_case(text: &str) -> String {
    let lower = |c: char| match c {
        '\u{130}' => 'i',
        '\u{212a}' => 'k',
        _ => c.to_ascii_lowercase(),
    };
    text.chars().map(lower).collect()
}

fn check_action_service(canary: &Canary, findings: &mut Findings) {
    let Some(service) = canary.action_service() else { return };
    let routing = &canary.traffic_routing;
    if service.len() > MAX_ACTION_SERVICE_BYTES {
        let field =
            if routing.root_service().is_some() { "trafficRouting.alb.rootService" } else { "stableService" };
        findings
            .invalid(
                &DERIVED_NAMES,
                &CANARY.field(field),
                format_args!(
                    "the API server would refuse the annotation `actions.{service}`, which is over 63 bytes"
                ),
            )
            .help(format_args!("use a name of at most {MAX_ACTION_SERVICE_BYTES} bytes"));
    }
    for (index, _) in routing.route_names().enumerate().filter(|(_, route)| *route == service) {
        findings
            .duplicate(
                &DERIVED_NAMES,
                &ROUTING.field("managedRoutes").index(index).field("name"),
                format_args!("`{service}` also names the main route, which clean-up would delete"),
            )
            .help("rename the managed route");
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
