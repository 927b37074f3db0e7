//! The annotations that the autoscaler reads, and the form of each.

use super::autoscaler::{HPA, KPA};
use crate::Path;
use crate::go::parse_duration;
use crate::knative::form::{
    ANY_TEXT, BURST_CAPACITY, Form, HOUR, PERCENTAGE, POD_COUNT, TARGET, WINDOW, is_number, whole_seconds,
};
use crate::knative::metadata::TextMap;

pub(super) const PREFIX: &str = "autoscaling.knative.dev/";

pub(super) struct Key {
    /// What follows the prefix.
    pub(super) name: &'static str,
    /// Its spelling before Knative v1.0, which is read if the dashed one is absent.
    older_name: Option<&'static str>,
    pub(super) form: Form,
}

impl Key {
    const fn new(name: &'static str, form: Form) -> Self {
        Self { name, older_name: None, form }
    }

    const fn or(self, older_name: &'static str) -> Self {
        Self { older_name: Some(older_name), ..self }
    }

    pub(super) fn is_spelt(&self, name: &str) -> bool {
        self.name == name || self.older_name == Some(name)
    }
}

pub(super) const CLASS: Key = Key::new("class", CLASS_NAME);
pub(super) const METRIC: Key = Key::new("metric", ANY_TEXT);
pub(super) const ALGORITHM: Key =
    Key::new("metric-aggregation-algorithm", ANY_TEXT).or("metricAggregationAlgorithm");
pub(super) const MIN_SCALE: Key = Key::new("min-scale", POD_COUNT).or("minScale");
pub(super) const MAX_SCALE: Key = Key::new("max-scale", POD_COUNT).or("maxScale");
pub(super) const INITIAL_SCALE: Key = Key::new("initial-scale", INITIAL_COUNT).or("initialScale");
pub(super) const ACTIVATION_SCALE: Key = Key::new("activation-scale", ACTIVATION_COUNT);

pub(super) const ALL: &[Key] = &[
    CLASS,
    METRIC,
    ALGORITHM,
    MIN_SCALE,
    MAX_SCALE,
    INITIAL_SCALE,
    ACTIVATION_SCALE,
    Key::new("target", TARGET),
    Key::new("target-burst-capacity", BURST_CAPACITY).or("targetBurstCapacity"),
    Key::new("target-utilization-percentage", PERCENTAGE).or("targetUtilizationPercentage"),
    Key::new("panic-window-percentage", PERCENTAGE).or("panicWindowPercentage"),
    Key::new("panic-threshold-percentage", PANIC_THRESHOLD).or("panicThresholdPercentage"),
    Key::new("window", WINDOW),
    Key::new("scale-down-delay", DELAY).or("scaleDownDelay"),
    Key::new("scale-to-zero-pod-retention-period", RETENTION).or("scaleToZeroPodRetentionPeriod"),
];

const CLASS_NAME: Form = Form {
    wanted: "one of Knative's two autoscaler classes",
    example: HPA,
    accepts: |class| matches!(class, KPA | HPA) || !class.ends_with(".knative.dev"),
};

const INITIAL_COUNT: Form = Form {
    wanted: "a whole number from 0",
    example: "1",
    accepts: |text| matches!(text.parse::<i64>(), Ok(0..)),
};

const ACTIVATION_COUNT: Form = Form {
    wanted: "a whole number from 2 to 2147483647",
    example: "2",
    accepts: |text| matches!(text.parse::<i32>(), Ok(2..)),
};

const PANIC_THRESHOLD: Form = Form {
    wanted: "a number from 110 to 1000",
    example: "200",
    accepts: |text| is_number(text, |percent| (110.0..=1000.0).contains(&percent)),
};

const DELAY: Form = Form {
    wanted: "a duration of whole seconds from `0s` to `1h`",
    example: "5m",
    accepts: |text| matches!(whole_seconds(text), Some(0..=3600)),
};

const RETENTION: Form = Form {
    wanted: "a duration from `0s` to `1h`",
    example: "5m",
    accepts: |text| matches!(parse_duration(text), Some(0..=HOUR)),
};

/// The annotations of one template.
pub(super) struct Annotations<'t> {
    pub(super) all: &'t TextMap<'t>,
    pub(super) at: &'t Path<'t>,
}

impl<'t> Annotations<'t> {
    /// The place of the spelling that Knative reads, and its value.
    pub(super) fn get(&self, key: &Key) -> Option<(Path<'t>, &'t str)> {
        let mut names = std::iter::once(key.name).chain(key.older_name);
        let (written, value) =
            names.find_map(|name| self.all.get_key_value([PREFIX, name].concat().as_str()))?;
        Some((self.at.key(written), value))
    }

    pub(super) fn class(&self) -> Option<&'t str> {
        self.get(&CLASS).map(|(_, class)| class)
    }
}
