//! When a metric is measured, and how many measurements decide it.

use std::num::IntErrorKind;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;

use super::placeholders::{Values, filled_in};
use crate::go::parse_duration;
use crate::rule::rules;
use crate::{Findings, Path, Rule};

rules! {
    /// A metric's limits are in range, and its `count` is enough to reach them.
    ///
    /// The controller checks this only when a run starts, and then aborts the release. A `failureLimit` of -1
    /// switches that limit off, and needs a `consecutiveSuccessLimit`. Text that is not a whole number reads as
    /// 0, and is a warning.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: health
    ///        interval: 1m
    /// -      count: 2
    /// +      count: 5
    ///        failureLimit: 3
    ///        provider: {web: {url: "http://web.shop/health"}}
    /// ```
    LIMITS = "argo/metric-limits";

    /// A metric tolerates fewer failures than it has measurements.
    ///
    /// `failureLimit` is the number of failures that are tolerated. If every measurement may fail, the metric
    /// passes whatever it measures, and a broken release is promoted. A metric with neither `count` nor
    /// `interval` is measured once. This is a warning.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: health
    /// -      failureLimit: 1
    /// +      failureLimit: 0
    ///        provider: {web: {url: "http://web.shop/health"}}
    /// ```
    CAN_FAIL = "argo/metric-can-fail";

    /// Several measurements have an `interval`, and it and `initialDelay` are durations.
    ///
    /// The controller checks this only when a run starts, and then aborts the release. A duration has a unit, and
    /// the largest is `h`.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: health
    ///        count: 5
    /// -      interval: "60"
    /// +      interval: 60s
    ///        provider: {web: {url: "http://web.shop/health"}}
    /// ```
    INTERVAL = "argo/metric-interval";
}

pub(super) const DURATION_HELP: &str = "write it like `90s` or `1h30m`; the largest unit is `h`";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Schedule<'a> {
    interval: &'a str,
    initial_delay: &'a str,
    count: Option<IntOrString>,
    failure_limit: Option<IntOrString>,
    inconclusive_limit: Option<IntOrString>,
    consecutive_error_limit: Option<IntOrString>,
    consecutive_success_limit: Option<IntOrString>,
}

/// Something for which the controller refuses to run a metric. It names no value, since an argument may supply that.
#[derive(PartialEq)]
pub(super) struct Fault {
    rule: &'static Rule,
    pub(super) field: &'static str,
    pub(super) message: &'static str,
    pub(super) help: &'static str,
}

/// In a template by itself, no argument's value is known, because a use may pass another.
pub(super) const UNKNOWN: Values = &|_| None;

impl Schedule<'_> {
    pub(super) fn check(&self, at: &Path, findings: &mut Findings) {
        for Fault { rule, field, message, help } in self.faults(UNKNOWN) {
            findings.invalid(rule, &at.field(field), message).help(help);
        }
        for (field, text) in self.numbers_as_text() {
            if filled_in(text, UNKNOWN).is_some_and(|text| !text.is_empty() && whole_number(&text).is_none())
            {
                findings
                    .risky(
                        &LIMITS,
                        &at.field(field),
                        "it is not a whole number, so the controller reads it as 0",
                    )
                    .help("write a whole number");
            }
        }
        if let Some(count) = self.measurements_if_all_may_fail() {
            let message = format_args!(
                "it tolerates as many failures as there are measurements ({count}), so the metric can never fail"
            );
            findings
                .risky(&CAN_FAIL, &at.field("failureLimit"), message)
                .help("lower `failureLimit`, or raise `count`");
        }
    }

    /// The faults that are certain, given these values of the arguments.
    pub(super) fn faults(&self, values: Values) -> Vec<Fault> {
        let [count, failures, inconclusives, errors, successes] =
            self.numbers().map(|(_, value)| number(value, values));
        let mut faults = Vec::new();
        let mut add = |rule, field, message, help| faults.push(Fault { rule, field, message, help });

        if failures.is_some_and(|limit| limit < -1) {
            add(&LIMITS, "failureLimit", "it is below -1", "use 0 or more, or -1 for no limit");
        } else if failures == Some(-1) && successes.is_some_and(|limit| limit <= 0) {
            let message =
                "it is switched off and there is no `consecutiveSuccessLimit`, so nothing decides the metric";
            add(&LIMITS, "failureLimit", message, "use 0 or more, or set `consecutiveSuccessLimit`");
        }
        for (field, limit) in [
            ("inconclusiveLimit", inconclusives),
            ("consecutiveErrorLimit", errors),
            ("consecutiveSuccessLimit", successes),
        ] {
            if limit.is_some_and(i64::is_negative) {
                add(&LIMITS, field, "it is negative", "use 0 or more");
            }
        }

        if let Some(count) = count.filter(|count| *count > 0) {
            let at_least = |limit: Option<i64>| limit.unwrap_or(0).max(0);
            if count < at_least(failures).saturating_add(at_least(successes)) {
                let message = "it is below `failureLimit` plus `consecutiveSuccessLimit`";
                add(&LIMITS, "count", message, "raise `count`, or lower those limits");
            }
            if count < at_least(inconclusives) {
                add(
                    &LIMITS,
                    "count",
                    "it is below `inconclusiveLimit`",
                    "raise `count`, or lower that limit",
                );
            }
            if count > 1 && filled_in(self.interval, values).is_some_and(|text| text.is_empty()) {
                add(&INTERVAL, "interval", "it is unset, though `count` is above 1", "set one, such as `1m`");
            }
        }
        for (field, text) in [("interval", self.interval), ("initialDelay", self.initial_delay)] {
            if filled_in(text, values).is_some_and(|text| !text.is_empty() && parse_duration(&text).is_none())
            {
                add(&INTERVAL, field, "it is not a duration", DURATION_HELP);
            }
        }
        faults
    }

    /// Whether the metric is measured until something stops it.
    pub(super) fn is_endless(&self, values: Values) -> bool {
        number(self.count.as_ref(), values) == Some(0)
            && filled_in(self.interval, values).is_none_or(|interval| !interval.is_empty())
    }

    /// Every field that is written as text, and so may hold a placeholder.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.numbers_as_text().map(|(_, text)| text).chain([self.interval, self.initial_delay])
    }

    fn measurements_if_all_may_fail(&self) -> Option<i64> {
        let [count, failures, _, _, successes] = self.numbers().map(|(_, value)| number(value, UNKNOWN));
        let (count, failures) = (count?, failures?);
        // A limit above a written `count` is a fault already.
        let all_may_fail = if count == 0 {
            self.interval.is_empty() && failures > 0
        } else {
            count > 0 && failures == count
        };
        (all_may_fail && successes? == 0).then_some(count.max(1))
    }

    fn numbers(&self) -> [(&'static str, Option<&IntOrString>); 5] {
        [
            ("count", self.count.as_ref()),
            ("failureLimit", self.failure_limit.as_ref()),
            ("inconclusiveLimit", self.inconclusive_limit.as_ref()),
            ("consecutiveErrorLimit", self.consecutive_error_limit.as_ref()),
            ("consecutiveSuccessLimit", self.consecutive_success_limit.as_ref()),
        ]
    }

    fn numbers_as_text(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.numbers().into_iter().filter_map(|(field, value)| match value? {
            IntOrString::String(text) => Some((field, text.as_str())),
            IntOrString::Int(_) => None,
        })
    }
}

/// The number that the controller reads, which is 0 for what is absent or malformed. Returns `None` if it
/// depends on an argument whose value is not known.
fn number(value: Option<&IntOrString>, values: Values) -> Option<i64> {
    match value {
        None => Some(0),
        Some(IntOrString::Int(number)) => Some(i64::from(*number)),
        Some(IntOrString::String(text)) => Some(whole_number(&filled_in(text, values)?).unwrap_or(0)),
    }
}

/// As Go's `strconv.Atoi`, which gives the nearest number for one that is out of range.
fn whole_number(text: &str) -> Option<i64> {
    match text.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(number) => Some(number),
        Err(IntErrorKind::PosOverflow) => Some(i64::MAX),
        Err(IntErrorKind::NegOverflow) => Some(i64::MIN),
        Err(_) => None,
    }
}
