//! What Knative's webhook requires of the annotations that it reads or writes itself.

use crate::Findings;
use crate::go::parse_duration;
use crate::knative::annotations::{self, CREATOR, LAST_MODIFIER};
use crate::knative::change::{Change, Object};
use crate::knative::metadata::{ANNOTATIONS_AT, Metadata};
use crate::knative::target::have_same_traffic;
use crate::rule::rules;

rules! {
    /// The rollout duration is a Go duration of whole seconds, and is not negative.
    ///
    /// Knative moves traffic to a new Revision gradually over this time, and refuses a value that it cannot
    /// use. The annotation needs a unit, although the key of the same name in `config-network` has none.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    annotations:
    /// -    serving.knative.dev/rollout-duration: "380"
    /// +    serving.knative.dev/rollout-duration: 380s
    /// ```
    ROLLOUT_DURATION = "knative/rollout-duration";

    /// The recorded creator never changes, and the last modifier changes only with the spec.
    ///
    /// These two annotations say who made the object and who last changed it. Knative refuses an update
    /// that rewrites or drops them, as replacing the object with a file that lacks them would do.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    ///    annotations:
    /// -    serving.knative.dev/creator: bob
    /// +    serving.knative.dev/creator: alice
    ///  --- # stored
    ///  metadata:
    ///    annotations:
    ///      serving.knative.dev/creator: alice
    /// ```
    RECORDED_USER = "knative/recorded-user";
}

const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;

pub(super) fn check(change: &Change, findings: &mut Findings) {
    check_rollout_duration(&change.new.metadata, findings);
    // The owner of a Route writes these annotations itself.
    if change.is_to_service() || !change.new.has_owners() {
        // Whether a Service's spec changed depends on its template's defaults, which are not known here.
        let keeps_spec = |old: &Object| !change.is_to_service() && have_same_traffic(&change.new, old);
        check_recorded_users(change, &keeps_spec, findings);
    }
}

fn check_rollout_duration(metadata: &Metadata, findings: &mut Findings) {
    let Some((key, value)) = annotations::ROLLOUT_DURATION.on(metadata) else { return };
    let fault = match parse_duration(value) {
        None => "is not a duration",
        Some(..0) => "is negative",
        Some(nanoseconds) if nanoseconds % NANOSECONDS_PER_SECOND != 0 => "is not whole seconds",
        Some(_) => return,
    };
    findings
        .invalid(
            &ROLLOUT_DURATION,
            &ANNOTATIONS_AT.key(key),
            format_args!("`{value}` {fault}, so Knative cannot pace a rollout by it"),
        )
        .help("write whole seconds with a unit, such as `90s` or `5m`");
}

/// `keeps_spec` says whether the new object is known to have the spec of the stored one.
pub(super) fn check_recorded_users(
    change: &Change,
    keeps_spec: &dyn Fn(&Object) -> bool,
    findings: &mut Findings,
) {
    let Some(old) = &change.old else { return };
    let has_changed = |key: &str| {
        let [new, old] = [&change.new, old].map(|object| object.metadata.annotations.get(key).unwrap_or(&""));
        new != old
    };
    let mut refuse = |key, message| {
        findings.forbidden(&RECORDED_USER, &ANNOTATIONS_AT.key(key), message).help("keep the stored value");
    };
    if has_changed(CREATOR) {
        refuse(CREATOR, "the record of who created it would be lost");
    }
    if has_changed(LAST_MODIFIER) && keeps_spec(old) {
        refuse(LAST_MODIFIER, "the spec is unchanged, so the record of who last changed it would be wrong");
    }
}
