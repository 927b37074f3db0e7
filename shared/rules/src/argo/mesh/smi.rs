//! The Service Mesh Interface, whose TrafficSplit the controller creates and owns.

use serde::Deserialize;

use super::scope::{Scope, Target, Versions, three_versions};
use crate::argo::model::{ROUTING, controlling_rollout};
use crate::kube::ObjectMeta;
use crate::rule::rules;
use crate::{Json, Path, kinds};

rules! {
    /// A TrafficSplit that has the Rollout's chosen name belongs to that Rollout.
    ///
    /// The controller creates the TrafficSplit itself, by default under the Rollout's name. It sets no
    /// weight on one that somebody else made. `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  metadata: {name: web}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    /// -        smi: {}
    /// +        smi: {trafficSplitName: web-release}
    ///  ---
    ///  kind: TrafficSplit
    ///  metadata: {name: web}
    /// ```
    OWNER = "argo/traffic-split-owner";
}

const AT: Path = ROUTING.field("smi");

const TRAFFIC_SPLIT: Versions = &three_versions(&kinds::TRAFFIC_SPLIT, &["metadata"]);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Smi<'a> {
    traffic_split_name: &'a str,
}

pub(super) fn check(block: Json, scope: &mut Scope) {
    let Some(smi) = block.decode::<Smi>(&AT, scope.findings()) else { return };
    let rollout = scope.rollout.meta;
    let (name, at) = match smi.traffic_split_name {
        "" => (rollout.name(), AT),
        name => (name, AT.field("trafficSplitName")),
    };
    let target = Target::beside_rollout(TRAFFIC_SPLIT, name);
    let existing = scope.get(target, &at).found().map(ObjectMeta::of);
    let Some(split) = existing.filter(|split| !split.is_being_deleted()) else { return };
    let Some(owner) = controlling_rollout(split).filter(|owner| owner.get("name").text() == rollout.name())
    else {
        return scope
            .mismatch(
                &OWNER,
                &at,
                format_args!("{target} exists and is not this Rollout's, so no weight could be set"),
            )
            .help("delete it and let the controller create it, or choose another `trafficSplitName`");
    };
    // Files have no uids.
    if rollout.uid().zip(owner.get("uid").non_empty()).is_some_and(|(own, other)| own != other) {
        scope
            .findings()
            .risky(
                &OWNER,
                &at,
                format_args!(
                    "an earlier Rollout of this name left {target}, and no weight is set until it goes"
                ),
            )
            .help("wait for the garbage collector, or delete it");
    }
}
