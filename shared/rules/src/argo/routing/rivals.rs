//! Other Rollouts that would write to the same place.

use std::collections::{BTreeMap, BTreeSet};

use super::references::{MAX_FOLLOWED, Referenced, References};
use super::{Context, RIVAL_ACTION, RIVAL_CANARY};
use crate::Json;
use crate::argo::rollout::{ROLLOUT, ROUTING, Rollout};
use crate::cluster::{Index, Listing};

/// The Ingresses that a Rollout writes to.
static WRITTEN_INGRESSES: Index = Index { name: "written-ingresses", keys: written_ingresses };

fn written_ingresses(object: Json) -> Vec<String> {
    let rollout = Rollout::new(object);
    let canaries = rollout.nginx.ingresses().take(MAX_FOLLOWED).map(|name| rollout.canary_name(name));
    canaries.chain(rollout.alb.ingresses().map(str::to_owned)).collect()
}

pub(super) fn check(references: &References, context: &mut Context) {
    let rollout = context.rollout;
    let nginx = references.nginx.names().take(MAX_FOLLOWED);
    let canaries: Vec<_> = nginx.map(|name| (rollout.canary_name(name), name)).collect();
    let mut written = BTreeSet::new();
    written.extend(canaries.iter().map(|(canary, _)| canary.clone()));
    written.extend(references.alb.names().take(MAX_FOLLOWED).map(str::to_owned));
    if written.is_empty() {
        return;
    }
    let having = Some((&WRITTEN_INGRESSES, &written));
    let listing = Listing { resource: &ROLLOUT, namespace: Some(context.namespace), having };
    let listed = context.lookups.list(&listing, &ROUTING, context.findings).unwrap_or_default();
    let mut rivals = listed
        .into_iter()
        .map(Rollout::new)
        .filter(|other| other.name != rollout.name && !other.meta.is_being_deleted())
        .peekable();
    if rivals.peek().is_none() {
        return;
    }

    let mut ingress_by_canary = BTreeMap::new();
    ingress_by_canary.extend(canaries.iter().map(|(canary, ingress)| (canary.as_str(), *ingress)));
    let mut actions = rollout.route_names();
    actions.extend(rollout.action_service());
    for rival in rivals {
        check_canaries(&rival, &ingress_by_canary, &references.nginx, context);
        check_actions(&rival, &actions, &references.alb, context);
    }
}

fn check_canaries(
    rival: &Rollout,
    ingress_by_canary: &BTreeMap<&str, &str>,
    nginx: &Referenced,
    context: &mut Context,
) {
    let mut reported = BTreeSet::new();
    for canary in rival.nginx.ingresses().map(|name| rival.canary_name(name)) {
        let Some(ingress) = ingress_by_canary.get(canary.as_str()).filter(|name| reported.insert(**name))
        else {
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
                .severity(context.options.on_mismatch)
                .help("rename one of the Rollouts or Ingresses");
        });
    }
}

/// Whoever shares a `conditions.` key also shares the `actions.` key of that name.
fn check_actions(rival: &Rollout, actions: &BTreeSet<&str>, alb: &Referenced, context: &mut Context) {
    let prefix = rival.alb.prefix();
    let shared =
        rival.action_service().into_iter().chain(rival.managed_routes()).find(|name| actions.contains(name));
    let Some(action) = shared.filter(|_| prefix == context.rollout.alb.prefix()) else { return };
    let mut reported = BTreeSet::new();
    for ingress in rival.alb.ingresses().filter(|name| alb.contains(name) && reported.insert(*name)) {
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
                .severity(context.options.on_mismatch)
                .help("give each Rollout its own root service and route names");
        });
    }
}
