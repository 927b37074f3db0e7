//! The ConfigMap `config-autoscaler`.

use super::data::{BOOLEAN, Data, Key, Keys, POSITIVE_DURATION};
use crate::go::{parse_bool, parse_duration, parse_float};
use crate::knative::form::{
    ANY_TEXT, BURST_CAPACITY, Form, PERCENTAGE, POD_COUNT, SECONDS, TARGET, WINDOW, is_number,
};

const MIN_SCALE: &str = "min-scale";
const MAX_SCALE: &str = "max-scale";
const SCALE_LIMIT: &str = "max-scale-limit";
const INITIAL_SCALE: &str = "initial-scale";
const ALLOW_ZERO: &str = "allow-zero-initial-scale";
const TARGET_DEFAULT: &str = "container-concurrency-target-default";
const TARGET_PERCENTAGE: &str = "container-concurrency-target-percentage";

pub(super) const KEYS: &Keys = &[
    Key::new("pod-autoscaler-class", ANY_TEXT),
    Key::new("enable-scale-to-zero", BOOLEAN),
    Key::new(ALLOW_ZERO, BOOLEAN),
    Key::new(MIN_SCALE, POD_COUNT),
    Key::new(MAX_SCALE, POD_COUNT),
    Key::new(SCALE_LIMIT, POD_COUNT),
    Key::new(INITIAL_SCALE, POD_COUNT),
    Key::new("max-scale-up-rate", RATE),
    Key::new("max-scale-down-rate", RATE),
    Key::new("activator-capacity", CAPACITY),
    Key::new(TARGET_PERCENTAGE, UTILIZATION),
    Key::new(TARGET_DEFAULT, TARGET),
    Key::new("requests-per-second-target-default", TARGET),
    Key::new("target-burst-capacity", BURST_CAPACITY),
    Key::new("panic-window-percentage", PERCENTAGE),
    Key::new("panic-threshold-percentage", NUMBER),
    Key::new("stable-window", WINDOW),
    Key::new("scale-down-delay", SECONDS),
    Key::new("scale-to-zero-grace-period", POSITIVE_DURATION),
    Key::new("scale-to-zero-pod-retention-period", RETENTION),
];

const NUMBER: Form = Form { wanted: "a number", example: "200", accepts: |text| parse_float(text).is_some() };

const RATE: Form =
    Form { wanted: "a number above 1", example: "2.0", accepts: |text| is_number(text, |rate| rate > 1.0) };

const CAPACITY: Form = Form {
    wanted: "a number from 1",
    example: "100",
    accepts: |text| is_number(text, |capacity| capacity >= 1.0),
};

const UTILIZATION: Form = Form {
    wanted: "a number above 0 and at most 100",
    example: "70",
    accepts: |text| is_number(text, |percent| percent > 0.0 && percent <= 100.0),
};

const RETENTION: Form = Form {
    wanted: "a duration from `0s`",
    example: "5m",
    accepts: |text| matches!(parse_duration(text), Some(0..)),
};

pub(super) fn check(data: &mut Data) {
    check_scale_bounds(data);
    check_target(data);
    if data.whole(INITIAL_SCALE, "1") == Some(0)
        && data.text(ALLOW_ZERO, "false").and_then(parse_bool) == Some(false)
    {
        data.refuse_together(
            [INITIAL_SCALE, ALLOW_ZERO],
            format_args!("`{INITIAL_SCALE}` is 0, but `{ALLOW_ZERO}` is not `true`"),
            format_args!("set `{ALLOW_ZERO}` to `true`, or raise `{INITIAL_SCALE}`"),
        );
    }
}

fn check_scale_bounds(data: &mut Data) {
    let [min, max, limit] = [MIN_SCALE, MAX_SCALE, SCALE_LIMIT].map(|key| data.whole(key, "0"));
    // A bound of 0 is no bound.
    let bounding = |bound: Option<i64>| bound.filter(|bound| *bound != 0);
    data.check_at_most((MIN_SCALE, min), (MAX_SCALE, bounding(max)));
    data.check_at_most((MAX_SCALE, max), (SCALE_LIMIT, bounding(limit)));
    if let (Some(0), Some(limit)) = (max, bounding(limit)) {
        data.refuse_together(
            [MAX_SCALE, SCALE_LIMIT],
            format_args!("`{MAX_SCALE}` sets no bound, which is above `{SCALE_LIMIT}` ({limit})"),
            format_args!("set `{MAX_SCALE}` to a number from 1 to {limit}"),
        );
    }
}

fn check_target(data: &mut Data) {
    let number = |key, default| data.text(key, default).and_then(|text| Some((text, parse_float(text)?)));
    let Some((target_text, target)) = number(TARGET_DEFAULT, "100") else { return };
    let Some((share_text, share)) = number(TARGET_PERCENTAGE, "70") else { return };
    // Knative takes a percentage of at most 1 for a fraction.
    let fraction = if share > 1.0 { share / 100.0 } else { share };
    if fraction * target < 0.01 {
        data.refuse_together(
            [TARGET_DEFAULT, TARGET_PERCENTAGE],
            format_args!("a target of {target_text} at a percentage of {share_text} is less than 0.01 requests for each Pod"),
            format_args!("raise `{TARGET_DEFAULT}` or `{TARGET_PERCENTAGE}`"),
        );
    }
}
