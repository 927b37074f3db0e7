//! Ambassador and Emissary. The controller copies each Mapping, and gives the copy the canary's weight.

use serde::Deserialize;

use super::scope::{ROUTER_FIELDS, Scope, Target, Versions};
use crate::argo::model::ROUTING;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// An Ambassador Mapping has no weight of its own.
    ///
    /// The Mapping must take whatever traffic its canary copy leaves. With a weight, the controller marks
    /// the Rollout as invalid. `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {ambassador: {mappings: [front]}}
    ///  ---
    ///  kind: Mapping
    ///  spec:
    ///    service: web:80
    /// -  weight: 100
    /// ```
    WEIGHT = "argo/ambassador-weight";

    /// An Ambassador Mapping's `service` holds the name of the stable Service.
    ///
    /// The controller makes the canary's Mapping by replacing that name. If it is not there, both Mappings
    /// lead to the same pods, and the weights do nothing. This is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    ///        trafficRouting: {ambassador: {mappings: [front]}}
    ///  ---
    ///  kind: Mapping
    ///  spec:
    /// -  service: shop:80
    /// +  service: web:80
    /// ```
    SERVICE = "argo/ambassador-service";
}

const AT: Path = ROUTING.field("ambassador");

const FIELDS: &[&str] = &["spec.service", "spec.weight"];
const MAPPING: Versions =
    &[kinds::AMBASSADOR_MAPPING.reading(FIELDS), kinds::AMBASSADOR_MAPPING.reading_older(0, FIELDS)];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ambassador<'a> {
    #[serde(borrow)]
    mappings: Vec<&'a str>,
}

pub(super) fn check(block: Json, scope: &mut Scope) {
    let Some(ambassador) = block.decode::<Ambassador>(&AT, scope.findings()) else { return };
    let at = AT.field("mappings");
    if ambassador.mappings.is_empty() {
        scope
            .findings()
            .required(&ROUTER_FIELDS, &at, "the controller has no Mapping to make a canary of")
            .help("name at least one");
    }
    for (index, name) in ambassador.mappings.into_iter().enumerate() {
        check_mapping(Target::beside_rollout(MAPPING, name), &at.index(index), scope);
    }
}

fn check_mapping(target: Target, at: &Path, scope: &mut Scope) {
    let Some(mapping) = scope.require(target, at) else { return };
    if let Some(weight) = mapping.at("spec.weight").int().filter(|weight| *weight != 0) {
        scope
            .mismatch(
                &WEIGHT,
                at,
                format_args!("{target} has the weight {weight}, so the Rollout would not start"),
            )
            .help("remove its `spec.weight`");
    }
    let stable = scope.rollout.services().stable;
    if !mapping.at("spec.service").text().contains(stable.name) {
        scope
            .findings()
            .risky(
                &SERVICE,
                at,
                format_args!("{target} does not lead to {stable}, so its copy would not lead to the canary"),
            )
            .help("put that Service in its `spec.service`");
    }
}
