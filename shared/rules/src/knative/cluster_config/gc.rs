//! The ConfigMap `config-gc`, which says how long Revisions without traffic are kept.

use super::data::{COUNT, Data, Key, Keys, is_one_of};
use crate::go::parse_duration;
use crate::knative::form::Form;

const MIN_REVISIONS: &str = "min-non-active-revisions";
const MAX_REVISIONS: &str = "max-non-active-revisions";

pub(super) const KEYS: &Keys = &[
    Key::new("retain-since-create-time", AGE),
    Key::new("retain-since-last-active-time", AGE),
    Key::new(MIN_REVISIONS, COUNT),
    Key::new(MAX_REVISIONS, MAXIMUM),
];

const AGE: Form = Form {
    wanted: "`disabled` or a duration from `0s`",
    example: "48h",
    accepts: |text| is_unset(text) || matches!(parse_duration(text.trim()), Some(0..)),
};

const MAXIMUM: Form = Form {
    wanted: "`disabled` or a whole number without a sign",
    example: "1000",
    accepts: |text| is_unset(text) || (!text.contains(['+', '-']) && (COUNT.accepts)(text.trim())),
};

fn is_unset(text: &str) -> bool {
    is_one_of(&["", "disabled"], text.trim())
}

pub(super) fn check(data: &mut Data) {
    let max = match data.text(MAX_REVISIONS, "").map(str::trim) {
        Some("") => Some(1000),
        text => text.and_then(|text| text.parse().ok()),
    };
    data.check_at_most((MIN_REVISIONS, data.whole(MIN_REVISIONS, "20")), (MAX_REVISIONS, max));
}
