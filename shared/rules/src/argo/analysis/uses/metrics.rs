//! The metrics of a set, which the controller merges into one run.

use std::collections::BTreeMap;

use super::set::Set;
use super::usage::{Role, Use};
use crate::argo::review::Context;
use crate::rule::rules;

rules! {
    /// The templates of an analysis have at least one metric between them, and no two of one name.
    ///
    /// The controller merges them into one run, which it cannot start otherwise. Outside a step it leaves out an
    /// analysis that names no template, which around a promotion is a warning. `onMismatch` decides whether a fault
    /// in the templates rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis: {templates: [{templateName: web}, {templateName: cart}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: web}
    ///  spec: {metrics: [{name: health}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: cart}
    /// -spec: {metrics: [{name: health}]}
    /// +spec: {metrics: [{name: cart-health}]}
    /// ```
    METRICS = "argo/analysis-metrics";

    /// An analysis that the release waits for has a `count` on each metric with an `interval`.
    ///
    /// Without one the metric never ends, so the controller marks the Rollout as invalid. For a placeholder in
    /// `count` it takes the template's own default, and not what the Rollout passes. `onMismatch` decides whether
    /// this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - analysis: {templates: [{templateName: health}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec:
    ///    metrics:
    ///      - name: health
    ///        interval: 1m
    /// +      count: 5
    /// ```
    ENDS = "argo/analysis-ends";
}

pub(super) fn check(usage: &Use, set: &Set, context: &mut Context) {
    let at = &usage.templates_at();
    let mut owners = BTreeMap::new();
    for template in &set.templates {
        for metric in &template.metrics {
            let (name, metric_name) = (template.name, metric.name);
            if let Some(other) = owners.insert(metric_name, name) {
                let owners = if other == name {
                    format_args!("{name} has two metrics")
                } else {
                    format_args!("{other} and {name} both have a metric")
                };
                context
                    .findings
                    .duplicate(&METRICS, at, format_args!("{owners} named `{metric_name}`"))
                    .severity(context.on_mismatch)
                    .help("rename one of the metrics");
            }
            if usage.is_blocking() && metric.is_endless {
                let message = format_args!(
                    "the metric `{metric_name}` of {name} has an `interval` and no `count`, so it never ends"
                );
                context.findings.invalid(&ENDS, at, message).severity(context.on_mismatch).help(
                    "give the metric a `count` (an argument in it needs a default in that template), or run it in the background",
                );
            }
        }
    }

    if owners.is_empty() && set.is_complete {
        match set.templates.first() {
            Some(template) => context
                .findings
                .required(
                    &METRICS,
                    at,
                    format_args!("neither {} nor any other of its templates has a metric", template.name),
                )
                .severity(context.on_mismatch)
                .help("add a metric, or name a template that has one"),
            None if usage.role == Role::Step => context
                .findings
                .required(&METRICS, at, "the analysis names no template, so it has no metric")
                .help("name a template, or remove the step"),
            None if usage.role == Role::Promotion => context
                .findings
                .risky(&METRICS, at, "the analysis names no template, so the controller promotes without it")
                .help("name a template, or remove the analysis"),
            None => {}
        }
    }
}
