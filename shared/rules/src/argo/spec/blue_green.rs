//! The blue-green strategy.

use super::manifest::{BLUE_GREEN, BlueGreen, Spec};
use crate::Findings;
use crate::rule::rules;

rules! {
    /// A blue-green Rollout has an active Service, and its preview Service is another one.
    ///
    /// The controller points the active Service at the old pods until the new ones are promoted, and the
    /// preview Service at the new ones. One Service cannot do both, so the Rollout does not start.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary: null
    ///      blueGreen:
    ///        activeService: web
    /// -      previewService: web
    /// +      previewService: web-preview
    /// ```
    ACTIVE_SERVICE = "argo/active-service";

    /// `scaleDownDelayRevisionLimit` is at most `revisionHistoryLimit`.
    ///
    /// The controller cannot leave more old ReplicaSets running than it keeps, and does not start a Rollout
    /// that asks for that. `revisionHistoryLimit` is 10 by default.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    /// -  revisionHistoryLimit: 1
    /// +  revisionHistoryLimit: 2
    ///    strategy:
    ///      canary: null
    ///      blueGreen: {activeService: web, scaleDownDelayRevisionLimit: 2}
    /// ```
    REVISION_LIMIT = "argo/revision-limit";

    /// `autoPromotionSeconds` does not stand beside `autoPromotionEnabled: false`.
    ///
    /// The controller then ignores the delay, and waits for a person to promote each release. This is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary: null
    ///      blueGreen:
    ///        activeService: web
    /// -      autoPromotionEnabled: false
    ///        autoPromotionSeconds: 120
    /// ```
    AUTO_PROMOTION = "argo/auto-promotion";
}

const DEFAULT_REVISION_HISTORY_LIMIT: i32 = 10;

pub(super) fn check(blue_green: &BlueGreen, spec: &Spec, findings: &mut Findings) {
    check_active_service(blue_green, findings);
    check_revision_limit(blue_green, spec, findings);
    check_auto_promotion(blue_green, findings);
}

fn check_active_service(blue_green: &BlueGreen, findings: &mut Findings) {
    let (active, at) = (blue_green.active_service, BLUE_GREEN.field("activeService"));
    if active.is_empty() {
        findings
            .required(&ACTIVE_SERVICE, &at, "there is no Service to switch from the old pods to the new ones")
            .help("name a Service that selects the Rollout's pods");
    } else if active == blue_green.preview_service {
        findings
            .duplicate(
                &ACTIVE_SERVICE,
                &at,
                format_args!(
                    "`{active}` is also the preview service, and cannot select both versions' pods apart"
                ),
            )
            .help("use two Services, or remove `previewService`");
    }
}

fn check_revision_limit(blue_green: &BlueGreen, spec: &Spec, findings: &mut Findings) {
    let (Some(&Some(running)), Some(kept)) =
        (blue_green.scale_down_delay_revision_limit.readable(), spec.revision_history_limit.readable())
    else {
        return;
    };
    let kept = kept.unwrap_or(DEFAULT_REVISION_HISTORY_LIMIT);
    if running > kept {
        findings
            .invalid(
                &REVISION_LIMIT,
                &BLUE_GREEN.field("scaleDownDelayRevisionLimit"),
                format_args!("{running} old revisions cannot stay up when only {kept} are kept"),
            )
            .help("lower it, or raise `spec.revisionHistoryLimit`");
    }
}

fn check_auto_promotion(blue_green: &BlueGreen, findings: &mut Findings) {
    if let (Some(Some(false)), Some(1..)) =
        (blue_green.auto_promotion_enabled.readable(), blue_green.auto_promotion_seconds.readable())
    {
        findings
            .risky(
                &AUTO_PROMOTION,
                &BLUE_GREEN.field("autoPromotionSeconds"),
                "it is ignored beside `autoPromotionEnabled: false`, so each release waits for a person",
            )
            .help("remove `autoPromotionEnabled` to promote after the delay, or remove the delay");
    }
}
