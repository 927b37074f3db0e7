//! The DestinationRule whose two subsets the controller points at the old and the new pods.

use std::collections::BTreeMap;

use super::fields::{DestinationRuleReference, ISTIO};
use crate::argo::mesh::rollout::{Side, Sides};
use crate::argo::mesh::scope::{Scope, Target, Versions, three_versions};
use crate::collect::InsertAll;
use crate::kube::ObjectMeta;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// The Rollout names two different subsets, and its DestinationRule has both.
    ///
    /// The controller adds the hash of the pod template to each subset's labels, but creates no subset. Istio
    /// answers 503 to traffic for one that does not exist. For a missing subset, `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          istio:
    ///            virtualService: {name: front}
    ///            destinationRule: {name: front, stableSubsetName: stable, canarySubsetName: canary}
    ///  ---
    ///  kind: DestinationRule
    ///  spec:
    /// -  subsets: [{name: stable}, {name: next}]
    /// +  subsets: [{name: stable}, {name: canary}]
    /// ```
    SUBSETS = "argo/istio-subsets";

    /// The labels of both subsets are on the Rollout's pods.
    ///
    /// A subset selects by its own labels as well as the hash, so with any other label it finds no pod and
    /// Istio answers 503. The labels of `stableMetadata` and `canaryMetadata` count for their side. This is a
    /// warning, since a webhook may add labels to the pods.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template: {metadata: {labels: {app: web}}}
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          istio:
    ///            virtualService: {name: front}
    ///            destinationRule: {name: front, stableSubsetName: stable, canarySubsetName: canary}
    ///  ---
    ///  kind: DestinationRule
    ///  spec:
    ///    subsets:
    ///      - {name: stable, labels: {app: web}}
    /// -    - {name: canary, labels: {version: v2}}
    /// +    - {name: canary, labels: {app: web}}
    /// ```
    SUBSET_LABELS = "argo/istio-subset-labels";

    /// The DestinationRule serves this Rollout alone.
    ///
    /// The controller rewrites the list of subsets and keeps only its own, so other subsets vanish, and two
    /// Rollouts overwrite each other's. This is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          istio:
    ///            virtualService: {name: front}
    ///            destinationRule: {name: front, stableSubsetName: stable, canarySubsetName: canary}
    ///  ---
    ///  kind: DestinationRule
    ///  spec:
    /// -  subsets: [{name: stable}, {name: canary}, {name: legacy}]
    /// +  subsets: [{name: stable}, {name: canary}]
    /// ```
    SHARED_RULE = "argo/istio-shared-rule";
}

const AT: Path = ISTIO.field("destinationRule");

const DESTINATION_RULE: Versions =
    &three_versions(&kinds::ISTIO_DESTINATION_RULE, &["spec.subsets.name", "spec.subsets.labels"]);

const MANAGED_BY: &str = "argo-rollouts.argoproj.io/managed-by-rollouts";

pub(super) fn check(reference: &DestinationRuleReference, scope: &mut Scope) {
    let sides = reference.subsets();
    let has_two_names = check_names(sides, scope);
    let target = Target::beside_rollout(DESTINATION_RULE, reference.name);
    let Some(rule) = scope.require(target, &AT) else { return };
    if !has_two_names {
        return;
    }
    let subsets = rule.at("spec.subsets").items();
    let mut has_both = true;
    for (side, metadata) in [(sides.stable, "stableMetadata"), (sides.canary, "canaryMetadata")] {
        if let Some(subset) = subsets.clone().find(|subset| subset.get("name").text() == side.name) {
            check_labels(target, side, subset.get("labels"), metadata, scope);
        } else {
            has_both = false;
            scope
                .mismatch(
                    &SUBSETS,
                    &AT,
                    format_args!("{target} lacks {side}, so its traffic would reach no pod"),
                )
                .help("add it to `spec.subsets`, or correct the name");
        }
    }
    if has_both {
        check_unshared(target, rule, sides, scope);
    }
}

/// Returns whether they are sound.
fn check_names(Sides { stable, canary }: Sides, scope: &mut Scope) -> bool {
    if stable.name.is_empty() || canary.name.is_empty() {
        scope
            .findings()
            .required(&SUBSETS, &AT, "Istio cannot split traffic without two subsets")
            .help("set both `stableSubsetName` and `canarySubsetName`");
    } else if stable.name == canary.name {
        scope
            .findings()
            .duplicate(&SUBSETS, &AT, format_args!("{stable} is also the canary subset"))
            .help("use two subsets");
    } else {
        return true;
    }
    false
}

/// `metadata` is the field of the canary strategy that gives this side's pods more labels.
fn check_labels(target: Target, subset: Side, wanted: Json, metadata: &str, scope: &mut Scope) {
    let spec = scope.rollout.spec;
    // The labels are then the workload's, which this policy does not read.
    if wanted.is_empty() || spec.get("workloadRef").is_present() {
        return;
    }
    let own = spec.at("strategy.canary").get(metadata).get("labels").members();
    // Only the labels that the subset asks about are indexed, since the pods may have very many.
    let asked = wanted.text_map();
    let labels =
        spec.at("template.metadata.labels").members().chain(own).filter(|(key, _)| asked.contains_key(key));
    let on_pods: BTreeMap<_, _> = labels.map(|(key, value)| (key, value.text())).insert_all();
    for (key, value) in wanted.members().map(|(key, value)| (key, value.text())) {
        if !is_added_later(key) && on_pods.get(key) != Some(&value) {
            scope
                .findings()
                .risky(
                    &SUBSET_LABELS,
                    &AT,
                    format_args!(
                        "in {target}, {subset} selects `{key}: {value}`, which its pods would not have"
                    ),
                )
                .help("remove that label from the subset; the controller tells the pods apart by their hash");
        }
    }
}

/// The controller adds the hash, and Istio gives each endpoint labels of its own and of its node.
fn is_added_later(key: &str) -> bool {
    let prefix = key.split_once('/').map_or("", |(prefix, _)| prefix);
    key == "rollouts-pod-template-hash"
        || prefix.ends_with("istio.io")
        || matches!(prefix, "topology.kubernetes.io" | "kubernetes.io")
}

fn check_unshared(target: Target, rule: Json, own: Sides, scope: &mut Scope) {
    let rollout = scope.rollout;
    let manager = ObjectMeta::of(rule).annotation(MANAGED_BY).unwrap_or_default();
    let mut subsets = rule.at("spec.subsets").items().map(|subset| subset.get("name").text());
    if !manager.is_empty() && manager != rollout.meta.name() {
        scope
            .findings()
            .risky(
                &SHARED_RULE,
                &AT,
                format_args!(
                    "the Rollout `{manager}` manages {target}, and each would overwrite the other's subsets"
                ),
            )
            .help("give each Rollout a DestinationRule of its own");
    } else if !rollout.steps.has_experiment
        && let Some(other) = subsets.find(|name| !own.includes(name))
    {
        scope
            .findings()
            .risky(
                &SHARED_RULE,
                &AT,
                format_args!("{target} also has the subset `{other}`, which the controller deletes"),
            )
            .help("move the other subsets to another DestinationRule");
    }
}
