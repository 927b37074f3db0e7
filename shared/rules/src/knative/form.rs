//! The forms of the values that Knative reads from text, in annotations and in ConfigMaps.

use crate::go::{parse_duration, parse_float};
use crate::kube::is_quantity;
use crate::{Findings, Path, Rule};

const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;
/// The longest that the autoscaler looks back or waits for one Revision.
pub(super) const HOUR: i64 = 3600 * NANOSECONDS_PER_SECOND;

/// What a value must be.
#[derive(Clone, Copy)]
pub(super) struct Form {
    /// It ends the sentence "`x` is not …".
    pub(super) wanted: &'static str,
    pub(super) example: &'static str,
    pub(super) accepts: fn(&str) -> bool,
}

impl Form {
    /// Reports a value that does not have this form, and returns whether it has.
    pub(super) fn check(&self, text: &str, rule: &'static Rule, at: &Path, findings: &mut Findings) -> bool {
        let is_sound = (self.accepts)(text);
        if !is_sound {
            let shown = std::fmt::from_fn(|f| match text {
                "" => f.write_str("an empty value"),
                _ => write!(f, "`{text}`"),
            });
            findings
                .invalid(rule, at, format_args!("{shown} is not {}", self.wanted))
                .help(format_args!("write one such as `{}`, or remove the key", self.example));
        }
        is_sound
    }
}

/// Whether the text is a number for which `holds` is true. Knative's comparisons all let `NaN` through.
pub(super) fn is_number(text: &str, holds: fn(f64) -> bool) -> bool {
    parse_float(text).is_some_and(|number| number.is_nan() || holds(number))
}

/// The seconds in a duration, if they are whole.
pub(super) fn whole_seconds(text: &str) -> Option<i64> {
    let nanoseconds = parse_duration(text)?;
    (nanoseconds % NANOSECONDS_PER_SECOND == 0).then_some(nanoseconds / NANOSECONDS_PER_SECOND)
}

pub(super) const ANY_TEXT: Form = Form { wanted: "text", example: "", accepts: |_| true };

pub(super) const QUANTITY: Form =
    Form { wanted: "a quantity", example: "100m` or `256Mi", accepts: is_quantity };

pub(super) const POD_COUNT: Form = Form {
    wanted: "a whole number from 0 to 2147483647",
    example: "3",
    accepts: |text| matches!(text.parse::<i32>(), Ok(0..)),
};

pub(super) const TARGET: Form = Form {
    wanted: "a number from 0.01",
    example: "100",
    accepts: |text| is_number(text, |target| target >= 0.01),
};

#[expect(clippy::float_cmp, reason = "Knative takes exactly -1 for no limit")]
pub(super) const BURST_CAPACITY: Form = Form {
    wanted: "a number from 0, or -1",
    example: "200",
    accepts: |text| is_number(text, |capacity| capacity >= 0.0 || capacity == -1.0),
};

pub(super) const PERCENTAGE: Form = Form {
    wanted: "a number from 1 to 100",
    example: "70",
    accepts: |text| is_number(text, |percent| (1.0..=100.0).contains(&percent)),
};

pub(super) const WINDOW: Form = Form {
    wanted: "a duration of whole seconds from `6s` to `1h`",
    example: "60s",
    accepts: |text| matches!(whole_seconds(text), Some(6..=3600)),
};

pub(super) const SECONDS: Form = Form {
    wanted: "a duration of whole seconds from `0s`",
    example: "90s",
    accepts: |text| matches!(whole_seconds(text), Some(0..)),
};
