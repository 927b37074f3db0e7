//! The choice of a strategy, and what both strategies have.

use super::manifest::{AntiAffinity, BLUE_GREEN, Spec};
use crate::argo::model::CANARY;
use crate::json::Part;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A Rollout has exactly one strategy: `canary` or `blueGreen`.
    ///
    /// The controller does not start a Rollout with both or neither. In YAML a bare `canary:` is null, and
    /// counts as absent; `canary: {}` is a plain rolling update.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    /// -    canary:
    /// +    canary: {}
    /// ```
    STRATEGY = "argo/strategy";

    /// `antiAffinity` is either required, or preferred with a weight from 1 to 100.
    ///
    /// The controller turns it into one scheduling rule that keeps new pods away from old ones, and does
    /// not start a Rollout from which it cannot make that rule.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        antiAffinity:
    /// -        preferredDuringSchedulingIgnoredDuringExecution: {weight: 0}
    /// +        preferredDuringSchedulingIgnoredDuringExecution: {weight: 50}
    /// ```
    ANTI_AFFINITY = "argo/anti-affinity";
}

pub(super) fn check(spec: &Spec, findings: &mut Findings) {
    let Some(strategy) = spec.strategy.readable() else { return };
    let at = Path::new("spec.strategy");
    match (&strategy.canary, &strategy.blue_green) {
        (None, None) => findings
            .required(&STRATEGY, &at, "there is no strategy, so the Rollout would not start")
            .help("set `canary` or `blueGreen`; `canary: {}` is a plain rolling update"),
        (Some(_), Some(_)) => findings
            .forbidden(&STRATEGY, &at, "there are two strategies, so the Rollout would not start")
            .help("remove `canary` or `blueGreen`"),
        _ => {}
    }
    for (at, anti_affinity) in [
        (CANARY, spec.canary().map(|canary| &canary.anti_affinity)),
        (BLUE_GREEN, spec.blue_green().map(|blue_green| &blue_green.anti_affinity)),
    ] {
        if let Some(Some(anti_affinity)) = anti_affinity.and_then(Part::readable) {
            check_anti_affinity(anti_affinity, &at.field("antiAffinity"), findings);
        }
    }
}

fn check_anti_affinity(
    AntiAffinity { preferred, required }: &AntiAffinity,
    at: &Path,
    findings: &mut Findings,
) {
    if preferred.is_some() == required.is_some() {
        let kinds = if preferred.is_some() {
            "both preferred and required"
        } else {
            "neither preferred nor required"
        };
        findings
            .invalid(&ANTI_AFFINITY, at, format_args!("it is {kinds}, so the Rollout would not start"))
            .help(
                "set one of `preferredDuringSchedulingIgnoredDuringExecution` and \
                 `requiredDuringSchedulingIgnoredDuringExecution`",
            );
    }
    if let Some(preference) = preferred
        && !(1..=100).contains(&preference.weight)
    {
        findings
            .invalid(
                &ANTI_AFFINITY,
                &at.field("preferredDuringSchedulingIgnoredDuringExecution.weight"),
                format_args!("{} is out of range, so the Rollout would not start", preference.weight),
            )
            .help("use 1 to 100");
    }
}
