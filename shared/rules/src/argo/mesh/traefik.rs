//! Traefik, whose weights the controller writes to a TraefikService.

use serde::Deserialize;

use super::scope::{Scope, Target, Versions};
use crate::argo::model::ROUTING;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// The TraefikService lists the stable and the canary Service under `weighted`.
    ///
    /// The controller changes the weights of these two entries and adds neither. Without them it fails on
    /// every weight. `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {traefik: {weightedTraefikServiceName: front}}
    ///  ---
    ///  kind: TraefikService
    ///  spec:
    ///    weighted:
    ///      services:
    ///        - {name: web, port: 80}
    /// +      - {name: web-canary, port: 80}
    /// ```
    SERVICES = "argo/traefik-services";
}

const AT: Path = ROUTING.field("traefik");

const FIELDS: &[&str] = &["spec.weighted.services.name"];
const TRAEFIK_SERVICE: Versions =
    &[kinds::TRAEFIK_SERVICE.reading(FIELDS), kinds::LEGACY_TRAEFIK_SERVICE.reading(FIELDS)];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Traefik<'a> {
    weighted_traefik_service_name: &'a str,
}

pub(super) fn check(block: Json, scope: &mut Scope) {
    let Some(traefik) = block.decode::<Traefik>(&AT, scope.findings()) else { return };
    let at = AT.field("weightedTraefikServiceName");
    let target = Target::beside_rollout(TRAEFIK_SERVICE, traefik.weighted_traefik_service_name);
    let Some(object) = scope.require(target, &at) else { return };
    let listed = object.at("spec.weighted.services").items().map(|service| service.get("name").text());
    for service in scope.rollout.services().absent_from(listed) {
        scope
            .mismatch(
                &SERVICES,
                &at,
                format_args!("{target} does not list {service}, so no weight could be set"),
            )
            .help("add it to `spec.weighted.services`");
    }
}
