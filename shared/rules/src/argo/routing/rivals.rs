//! Other Rollouts that would write to the same place.

use std::collections::{BTreeMap, BTreeSet};

use super::context::Context;
use super::references::{MAX_FOLLOWED, Referenced, References};
use crate::Json;
use crate::argo::model::{ROLLOUT, ROUTING, Rollout, Router};
use crate::cluster::{Index, Listing};
use crate::rule::rules;

rules! {
    /// No other Rollout derives the same canary name.
    ///
    /// The canary of an nginx Ingress is named `<rollout>-<ingress>-canary`, so different names can add up
    /// to the same one. Only the Rollout that creates it first can set weights. The setting `onMismatch`
    /// decides whether this rejects or warns.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  metadata: {name: web}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {nginx: {stableIngress: eu-public}}
    ///  ---
    ///  kind: Rollout
    /// -metadata: {name: web-eu}
    /// +metadata: {name: web-europe}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {nginx: {stableIngress: public}}
    /// ```
    RIVAL_CANARY = "argo/rival-canary";

    /// No other Rollout writes the same annotation on the same ALB Ingress.
    ///
    /// A Rollout writes one `actions.` annotation for its action service and one for each managed route.
    /// Two that share such a name overwrite each other's weights. The setting `onMismatch` decides whether
    /// this rejects or warns.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: web
    ///        trafficRouting: {alb: {ingress: public, servicePort: 80}}
    ///  ---
    ///  kind: Rollout
    ///  metadata: {name: api}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        stableService: api
    ///        trafficRouting:
    /// -        alb: {ingress: public, servicePort: 80, rootService: web}
    /// +        alb: {ingress: public, servicePort: 80, rootService: api}
    /// ```
    RIVAL_ACTION = "argo/rival-action";
}

/// With more actions than this, a key for each on each Ingress would be too many.
const MAX_INDEXED_ACTIONS: usize = 16;
/// Stands for the actions of a Rollout that has too many.
const ANY_ACTION: &str = "*";

/// The Ingresses that a Rollout writes to, and the actions that it writes on each.
static WRITTEN_PLACES: Index = Index { name: "written-places", keys: written_places };

/// A module has read every listed Rollout by then, so narrower keys would save it nothing.
const HAS_ACTION_KEYS: bool = !cfg!(target_family = "wasm");

fn written_places(object: Json) -> Vec<String> {
    let rollout = Rollout::stored(object);
    let canaries = rollout.canary_names().take(MAX_FOLLOWED);
    let mut keys: Vec<_> = canaries.chain(rollout.alb_ingresses().map(str::to_owned)).collect();
    if HAS_ACTION_KEYS {
        keys.extend(action_keys(&rollout, &few_actions_of(&rollout).unwrap_or_else(|| vec![ANY_ACTION])));
    }
    keys
}

/// The keys of the Rollouts that may write one of this one's actions. Many share an Ingress in peace.
fn keys_of_alb_rivals(rollout: &Rollout, alb: &Referenced) -> Vec<String> {
    if HAS_ACTION_KEYS && let Some(mut actions) = few_actions_of(rollout) {
        actions.push(ANY_ACTION);
        return if alb.names().next().is_some() { action_keys(rollout, &actions) } else { Vec::new() };
    }
    alb.names().take(MAX_FOLLOWED).map(str::to_owned).collect()
}

fn few_actions_of<'a>(rollout: &Rollout<'a>) -> Option<Vec<&'a str>> {
    Some(actions_of(rollout).collect::<Vec<_>>()).filter(|actions| actions.len() <= MAX_INDEXED_ACTIONS)
}

fn action_keys(rollout: &Rollout, actions: &[&str]) -> Vec<String> {
    let on = |ingress| actions.iter().map(move |action| format!("{ingress}/{action}"));
    rollout.alb_ingresses().flat_map(on).collect()
}

pub(super) fn check(references: &References, context: &mut Context) {
    let rollout = context.rollout;
    let nginx = references.nginx.names().take(MAX_FOLLOWED);
    let ingress_by_canary: BTreeMap<_, _> = nginx.map(|name| (rollout.canary_name(name), name)).collect();
    let alb = keys_of_alb_rivals(rollout, &references.alb);
    let written: BTreeSet<_> = ingress_by_canary.keys().cloned().chain(alb).collect();
    if written.is_empty() {
        return;
    }
    let having = Some((&WRITTEN_PLACES, &written));
    let listing = Listing { resource: &ROLLOUT, namespace: Some(context.namespace), having };
    let listed = context.lookups.list(&listing, &ROUTING, context.findings).unwrap_or_default();
    let rivals = listed
        .into_iter()
        .map(Rollout::stored)
        .filter(|other| other.name != rollout.name && !other.meta.is_being_deleted());
    let actions = actions_of(rollout).collect();
    for rival in rivals {
        check_canaries(&rival, &ingress_by_canary, &references.nginx, context);
        check_actions(&rival, &actions, &references.alb, context);
    }
}

fn check_canaries(
    rival: &Rollout,
    ingress_by_canary: &BTreeMap<String, &str>,
    nginx: &Referenced,
    context: &mut Context,
) {
    let mut reported = BTreeSet::new();
    for canary in rival.canary_names() {
        let Some(ingress) = ingress_by_canary.get(&canary).filter(|name| reported.insert(**name)) else {
            continue;
        };
        nginx.at(ingress, &mut |at| {
            context
                .findings
                .duplicate(
                    &RIVAL_CANARY,
                    at,
                    format_args!(
                        "the canary of Ingress `{ingress}` is named `{canary}`, like one of Rollout `{}`, and only one of them could set weights",
                        rival.name
                    ),
                )
                .severity(context.on_mismatch)
                .help("rename one of the Rollouts or Ingresses");
        });
    }
}

/// The name in each `actions.` key that a Rollout writes.
fn actions_of<'a>(rollout: &Rollout<'a>) -> impl Iterator<Item = &'a str> {
    rollout.canary.action_service().into_iter().chain(rollout.canary.traffic_routing.route_names())
}

/// Whoever shares a `conditions.` key also shares the `actions.` key of that name.
fn check_actions(rival: &Rollout, actions: &BTreeSet<&str>, alb: &Referenced, context: &mut Context) {
    let own_prefix = context.rollout.alb().map(Router::prefix);
    let Some(prefix) = rival.alb().map(Router::prefix).filter(|prefix| Some(*prefix) == own_prefix) else {
        return;
    };
    let Some(action) = actions_of(rival).find(|name| actions.contains(name)) else { return };
    let mut reported = BTreeSet::new();
    for ingress in rival.alb_ingresses().filter(|name| alb.contains(name) && reported.insert(*name)) {
        alb.at(ingress, &mut |at| {
            context
                .findings
                .duplicate(
                    &RIVAL_ACTION,
                    at,
                    format_args!(
                        "Rollout `{}` also writes `{prefix}/actions.{action}` on Ingress `{ingress}`, so each would overwrite the other's weights",
                        rival.name
                    ),
                )
                .severity(context.on_mismatch)
                .help("give each Rollout its own root service and route names");
        });
    }
}
