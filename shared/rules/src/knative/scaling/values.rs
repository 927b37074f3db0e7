//! The values of the autoscaling annotations: each alone, together, and against `config-autoscaler`.

use super::autoscaler::{Autoscaler, HPA, KPA};
use super::keys::{self, Annotations, Key};
use crate::knative::form::Form;
use crate::rule::rules;
use crate::{Findings, Path, Severity};

rules! {
    /// Each autoscaling annotation has a value of the form and range that its key takes.
    ///
    /// Knative refuses a template whose autoscaler could not use the value. Counts are whole numbers,
    /// percentages have no `%`, and a duration needs a unit and is at most an hour.
    ///
    /// ```diff
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      metadata:
    ///        annotations:
    /// -        autoscaling.knative.dev/scale-down-delay: "300"
    /// +        autoscaling.knative.dev/scale-down-delay: 300s
    /// ```
    SCALING_VALUE = "knative/scaling-value";

    /// `min-scale`, `activation-scale` and `max-scale` are in that order.
    ///
    /// No number of Pods could satisfy bounds that cross, so Knative refuses them. A `max-scale` of 0 means
    /// that there is no upper bound.
    ///
    /// ```diff
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      metadata:
    ///        annotations:
    ///          autoscaling.knative.dev/min-scale: "5"
    /// -        autoscaling.knative.dev/max-scale: "2"
    /// +        autoscaling.knative.dev/max-scale: "20"
    /// ```
    SCALE_BOUNDS = "knative/scale-bounds";

    /// The autoscaler's class supports the metric.
    ///
    /// Knative's own autoscaler, the KPA, scales on `concurrency` or `rps`. Any other metric, such as `cpu`,
    /// needs the HPA class. A template that names no class gets `pod-autoscaler-class` of `config-autoscaler`.
    /// If that ConfigMap is not found, `onMissingReference` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      metadata:
    ///        annotations:
    ///          autoscaling.knative.dev/metric: cpu
    /// +        autoscaling.knative.dev/class: hpa.autoscaling.knative.dev
    /// ```
    SCALING_METRIC = "knative/scaling-metric";

    /// `max-scale` and `initial-scale` are within what `config-autoscaler` allows.
    ///
    /// A cluster may cap every Revision with `max-scale-limit`, and lets one start without a Pod only with
    /// `allow-zero-initial-scale`. If the ConfigMap is not found, Knative's defaults apply, and
    /// `onMissingReference` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      metadata:
    ///        annotations:
    /// -        autoscaling.knative.dev/max-scale: "100"
    /// +        autoscaling.knative.dev/max-scale: "50"
    ///  ---
    ///  kind: ConfigMap
    ///  metadata: {name: config-autoscaler, namespace: knative-serving}
    ///  data: {max-scale: "10", max-scale-limit: "50"}
    /// ```
    SCALE_LIMIT = "knative/scale-limit";
}

const ALGORITHM: Form = Form {
    wanted: "`linear` or `weighted-exponential`",
    example: "linear",
    accepts: |text| matches!(text, "" | "linear" | "weighted-exponential" | "weightedExponential"),
};

pub(super) fn check(
    annotations: &Annotations,
    autoscaler: &mut dyn FnMut(&mut Findings) -> Option<(Autoscaler, Severity)>,
    findings: &mut Findings,
) {
    if !annotations.all.keys().any(|key| key.starts_with(keys::PREFIX)) {
        return;
    }
    check_forms(annotations, findings);
    check_bounds(annotations, findings);

    // Every class supports the KPA's metrics.
    let mut metric =
        annotations.get(&keys::METRIC).filter(|(_, metric)| !matches!(*metric, "concurrency" | "rps"));
    if let Some(class) = annotations.class()
        && let Some((at, metric)) = metric.take()
    {
        check_metric(metric, class, Class::Named, &at, findings);
    }
    let max_scale = count(annotations, &keys::MAX_SCALE);
    let zero_initial_scale = count(annotations, &keys::INITIAL_SCALE).filter(|(_, count)| *count == 0);
    if metric.is_none() && max_scale.is_none() && zero_initial_scale.is_none() {
        return;
    }
    let Some((autoscaler, severity)) = autoscaler(findings) else { return };
    if let Some((at, metric)) = metric {
        check_metric(metric, &autoscaler.class, Class::Default(severity), &at, findings);
    }
    if let Some((at, max_scale)) = max_scale {
        check_limit(max_scale, autoscaler.max_scale_limit, severity, &at, findings);
    }
    if let Some((at, _)) = zero_initial_scale
        && !autoscaler.allows_zero_initial_scale
    {
        findings
            .forbidden(&SCALE_LIMIT, &at, "a Revision may start without a Pod only if the cluster allows it")
            .severity(severity)
            .help("use 1 or more, or set `allow-zero-initial-scale` to `true` in `config-autoscaler`");
    }
}

fn check_forms(annotations: &Annotations, findings: &mut Findings) {
    for key in keys::ALL {
        if let Some((at, value)) = annotations.get(key) {
            key.form.check(value, &SCALING_VALUE, &at, findings);
        }
    }
    if annotations.class() == Some(KPA)
        && let Some((at, algorithm)) = annotations.get(&keys::ALGORITHM)
    {
        ALGORITHM.check(algorithm, &SCALING_VALUE, &at, findings);
    }
}

/// A number of Pods and its place. Returns `None` if it is absent, or if a finding already says that it is bad.
fn count<'t>(annotations: &Annotations<'t>, key: &Key) -> Option<(Path<'t>, i32)> {
    let (at, text) = annotations.get(key).filter(|(_, text)| (key.form.accepts)(text))?;
    Some((at, text.parse().ok()?))
}

fn check_bounds(annotations: &Annotations, findings: &mut Findings) {
    let min = count(annotations, &keys::MIN_SCALE).map_or(0, |(_, min)| min);
    let max = count(annotations, &keys::MAX_SCALE).filter(|(_, max)| *max != 0);
    if let Some((at, max)) = max
        && max < min
    {
        findings
            .invalid(&SCALE_BOUNDS, &at, format_args!("{max} is below the `min-scale` of {min}"))
            .help("raise it, or lower `min-scale`");
    }
    let Some((at, activation)) = count(annotations, &keys::ACTIVATION_SCALE) else { return };
    if activation < min {
        findings
            .invalid(&SCALE_BOUNDS, &at, format_args!("{activation} is below the `min-scale` of {min}"))
            .help("raise it, or lower `min-scale`");
    } else if let Some((_, max)) = max
        && activation > max
    {
        findings
            .invalid(&SCALE_BOUNDS, &at, format_args!("{activation} is above the `max-scale` of {max}"))
            .help("lower it, or raise `max-scale`");
    }
}

/// Where a template's class comes from.
#[derive(Clone, Copy)]
enum Class {
    Named,
    /// From `config-autoscaler`, with the severity of a fault that depends on it.
    Default(Severity),
}

/// Checks a metric that is not one of the KPA's.
fn check_metric(metric: &str, class: &str, origin: Class, at: &Path, findings: &mut Findings) {
    let (severity, whose) = match origin {
        Class::Named => (Severity::Error, "the template's class"),
        Class::Default(severity) => (severity, "the `pod-autoscaler-class` of `config-autoscaler`"),
    };
    if metric.is_empty() && matches!(class, KPA | HPA) {
        findings
            .required(&SCALING_METRIC, at, format_args!("{whose}, `{class}`, needs a metric's name"))
            .severity(severity)
            .help("name a metric, or remove the key");
    } else if class == KPA {
        findings
            .invalid(&SCALING_METRIC, at, format_args!("{whose}, `{KPA}`, cannot scale on `{metric}`"))
            .severity(severity)
            .help(format_args!("use `concurrency` or `rps`, or set `{}class` to `{HPA}`", keys::PREFIX));
    }
}

fn check_limit(max_scale: i32, limit: i32, severity: Severity, at: &Path, findings: &mut Findings) {
    if limit != 0 && !(1..=limit).contains(&max_scale) {
        let meaning = if max_scale == 0 { ", which means no bound," } else { "" };
        findings
            .forbidden(
                &SCALE_LIMIT,
                at,
                format_args!("{max_scale}{meaning} is above the cluster's limit of {limit}"),
            )
            .severity(severity)
            .help(format_args!("use 1 to {limit}, or raise `max-scale-limit` in `config-autoscaler`"));
    }
}
