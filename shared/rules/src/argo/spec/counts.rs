//! The numbers at the top of a Rollout's `spec`.

use super::manifest::{SPEC, Spec};
use crate::Findings;
use crate::rule::rules;

rules! {
    /// Counts and times are not negative, and the progress deadline is above `minReadySeconds`.
    ///
    /// A pod counts as available only after `minReadySeconds`, so a deadline that is no longer could never
    /// be met. `progressDeadlineSeconds` is 600 by default. The controller does not start such a Rollout.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    minReadySeconds: 600
    /// +  progressDeadlineSeconds: 900
    /// ```
    COUNTS = "argo/counts";
}

pub(super) const DEFAULT_PROGRESS_DEADLINE_SECONDS: i32 = 600;

pub(super) fn check(spec: &Spec, findings: &mut Findings) {
    for (field, number) in [
        ("replicas", spec.replicas),
        ("minReadySeconds", spec.min_ready_seconds),
        ("revisionHistoryLimit", spec.revision_history_limit),
        ("progressDeadlineSeconds", spec.progress_deadline_seconds),
    ] {
        if let Some(Some(number @ ..0)) = number.readable() {
            findings
                .invalid(
                    &COUNTS,
                    &SPEC.field(field),
                    format_args!("{number} is negative, so the Rollout would not start"),
                )
                .help("use a number that is not negative, or remove the field");
        }
    }
    let (Some(min_ready), Some(deadline)) =
        (spec.min_ready_seconds.readable(), spec.progress_deadline_seconds.readable())
    else {
        return;
    };
    let (min_ready, deadline) =
        (min_ready.unwrap_or(0), deadline.unwrap_or(DEFAULT_PROGRESS_DEADLINE_SECONDS));
    if (0..=min_ready).contains(&deadline) {
        findings
            .invalid(
                &COUNTS,
                &SPEC.field("progressDeadlineSeconds"),
                format_args!(
                    "the deadline of {deadline} seconds would pass before any pod counts as available"
                ),
            )
            .help(format_args!("set it above `minReadySeconds`, which is {min_ready}"));
    }
}
