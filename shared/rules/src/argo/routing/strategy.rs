//! The services of a canary strategy, and its routers' own fields.

use super::{ALB_LIMITS, DERIVED_NAMES, MAX_WEIGHT, PING_PONG, SERVICES};
use crate::Findings;
use crate::argo::MAX_STICKY_SECONDS;
use crate::argo::rollout::{CANARY, ROUTING, Rollout, Router};
use crate::kube::names;

const MAX_ACTION_SERVICE_BYTES: usize = names::MAX_LABEL_BYTES - "actions.".len();

pub(super) fn check(rollout: &Rollout, findings: &mut Findings) {
    check_services(rollout, findings);
    check_ping_pong(rollout, findings);
    check_max_weight(rollout, findings);
    check_prefix(rollout.nginx, findings);
    check_canary_annotations(rollout.nginx, findings);
    if rollout.alb.is_set() {
        check_prefix(rollout.alb, findings);
        check_alb_limits(rollout.alb, findings);
        check_action_service(rollout, findings);
    }
}

/// These split traffic between the stable and canary Services, even beside a router that takes turns.
const ROUTERS_WITHOUT_PING_PONG: [&str; 6] = ["nginx", "smi", "apisix", "ambassador", "appMesh", "traefik"];

fn check_services(rollout: &Rollout, findings: &mut Findings) {
    let needs_both = rollout.canary.get("pingPong").is_absent()
        || ROUTERS_WITHOUT_PING_PONG.iter().any(|router| rollout.routing.get(router).is_present());
    for field in ["stableService", "canaryService"] {
        if needs_both && rollout.canary.get(field).is_empty() {
            findings
                .required(
                    &SERVICES,
                    &CANARY.field(field),
                    "the router cannot split traffic without this Service",
                )
                .help("name a Service that selects the Rollout's pods");
        }
    }
    if let Some(stable) = rollout.stable_service()
        && stable == rollout.canary.get("canaryService").text()
    {
        findings
            .duplicate(
                &SERVICES,
                &CANARY.field("stableService"),
                format_args!(
                    "`{stable}` is also the canary service, and cannot select both versions' pods apart"
                ),
            )
            .help("use two Services");
    }
}

fn check_ping_pong(rollout: &Rollout, findings: &mut Findings) {
    let ping_pong = rollout.canary.get("pingPong");
    if ping_pong.is_absent() {
        return;
    }
    let at = CANARY.field("pingPong");
    for field in ["pingService", "pongService"].into_iter().filter(|field| ping_pong.get(field).is_empty()) {
        findings
            .required(&PING_PONG, &at.field(field), "ping-pong cannot take turns without this Service")
            .help("name a Service that selects the Rollout's pods");
    }
    if let Some(ping) = ping_pong.get("pingService").non_empty()
        && ping == ping_pong.get("pongService").text()
    {
        findings
            .duplicate(
                &PING_PONG,
                &at.field("pingService"),
                format_args!("`{ping}` is also the pong service, so traffic could never move"),
            )
            .help("use two Services");
    }
    let alb_at = &rollout.alb.fields.at;
    if !rollout.alb.is_set() && rollout.routing.get("istio").is_absent() {
        findings
            .required(
                &PING_PONG,
                alb_at,
                "only ALB and Istio can run ping-pong, so the Rollout would not start",
            )
            .help("add one of them, or remove `pingPong`");
    } else if rollout.alb.is_set() && rollout.root_service().is_none() {
        findings
            .required(
                &PING_PONG,
                &alb_at.field("rootService"),
                "ping-pong has no action to write its weights to",
            )
            .help("name the service that the Ingress's paths use");
    }
}

fn check_max_weight(rollout: &Rollout, findings: &mut Findings) {
    let Some(max) = rollout.routing.get("maxTrafficWeight").int() else { return };
    let at = ROUTING.field("maxTrafficWeight");
    if !rollout.nginx.is_set() && rollout.routing.get("plugins").is_empty() {
        findings
            .forbidden(&MAX_WEIGHT, &at, "only nginx and plugins can use it, so the Rollout would not start")
            .help("remove it");
    } else if rollout.alb.is_set() && max > 100 {
        findings
            .invalid(
                &MAX_WEIGHT,
                &at,
                format_args!(
                    "ALB's stable share is 100 minus the rest, and weights up to {max} would make it negative"
                ),
            )
            .help("use at most 100");
    }
}

fn check_prefix(router: Router, findings: &mut Findings) {
    if let Some(prefix) = router.json.get("annotationPrefix").non_empty()
        && !names::is_subdomain(&lower_case(prefix))
    {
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

/// The controller copies these to the canary Ingress. An additional key gets the prefix if it lacks it.
fn check_canary_annotations(nginx: Router, findings: &mut Findings) {
    for (field, prefix) in
        [("additionalIngressAnnotations", nginx.prefix()), ("canaryIngressAnnotations", "")]
    {
        for (key, _) in nginx.json.get(field).members() {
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
                        &nginx.fields.at.field(field).key(key),
                        "this makes no legal annotation key, so the API server would refuse the canary Ingress",
                    )
                    .help(if key.contains('/') && !key.starts_with(prefix) {
                        "move a key with another prefix to `canaryIngressAnnotations`"
                    } else {
                        names::QUALIFIED_NAME_HELP
                    });
            }
        }
    }
}

/// Go's lower case, as far as it leads to ASCII. The full tables would add to the module for nothing.
fn lower_case(text: &str) -> String {
    let lower = |c: char| match c {
        '\u{130}' => 'i',
        '\u{212a}' => 'k',
        _ => c.to_ascii_lowercase(),
    };
    text.chars().map(lower).collect()
}

fn check_alb_limits(alb: Router, findings: &mut Findings) {
    let at = &alb.fields.at;
    if !matches!(alb.json.get("servicePort").int(), Some(1..=65_535)) {
        findings
            .invalid(
                &ALB_LIMITS,
                &at.field("servicePort"),
                "the action would forward to a port that cannot exist",
            )
            .help("set it to the Services' port, from 1 to 65535");
    }
    let stickiness = alb.json.get("stickinessConfig");
    let seconds = stickiness.get("durationSeconds").int().unwrap_or_default();
    if stickiness.get("enabled").is_true() && !(1..=MAX_STICKY_SECONDS).contains(&seconds) {
        findings
            .invalid(
                &ALB_LIMITS,
                &at.field("stickinessConfig.durationSeconds"),
                format_args!("AWS refuses stickiness of {seconds} seconds, so no weight could be set"),
            )
            .help(format_args!("use 1 to {MAX_STICKY_SECONDS}"));
    }
}

fn check_action_service(rollout: &Rollout, findings: &mut Findings) {
    let Some(service) = rollout.action_service() else { return };
    if service.len() > MAX_ACTION_SERVICE_BYTES {
        let field =
            if rollout.root_service().is_some() { "trafficRouting.alb.rootService" } else { "stableService" };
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
    for (index, _) in rollout.managed_routes().enumerate().filter(|(_, route)| *route == service) {
        findings
            .duplicate(
                &DERIVED_NAMES,
                &ROUTING.field("managedRoutes").index(index).field("name"),
                format_args!("`{service}` also names the main route, which clean-up would delete"),
            )
            .help("rename the managed route");
    }
}
