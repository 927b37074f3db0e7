//! The patterns in `dryRun` and `measurementRetention`, which pick metrics by name.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::budget::{Budget, cost_of};
use super::set::Set;
use super::template::Template;
use super::usage::Use;
use super::written::{Analysis, entries};
use crate::Severity;
use crate::argo::analysis::model::MetricPattern;
use crate::argo::analysis::placeholders::holds_placeholder;
use crate::argo::review::Context;
use crate::rule::rules;

rules! {
    /// Each `metricName` in `dryRun` and `measurementRetention` is written once, and matches a metric.
    ///
    /// The controller joins the lists of an analysis and of its templates, and cannot start the run otherwise.
    /// It also holds the lists of each analysis step against the templates of the Rollout's other analyses. A
    /// `metricName` is a regular expression, so "all" is `.*`; only plain names are matched here. `onMismatch`
    /// decides whether a fault that involves a template rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis:
    ///          templates: [{templateName: health}]
    /// -        dryRun: [{metricName: "*"}]
    /// +        dryRun: [{metricName: ".*"}]
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    /// ```
    PATTERN = "argo/metric-pattern";
}

const FIELDS: [&str; 2] = ["dryRun", "measurementRetention"];

/// The patterns of all of a Rollout's analysis steps, for each of [`FIELDS`].
#[derive(Default)]
pub(super) struct StepPatterns<'a>([BTreeSet<&'a str>; 2]);

impl<'a> StepPatterns<'a> {
    pub(super) fn add(&mut self, step: &Analysis<'a>) {
        for (all, list) in self.0.iter_mut().zip([&step.dry_run, &step.measurement_retention]) {
            all.extend(texts(entries(list)));
        }
    }
}

fn texts<'a>(list: &[MetricPattern<'a>]) -> impl Iterator<Item = &'a str> {
    list.iter().map(|pattern| pattern.metric_name)
}

fn list_of<'t, 'a>(template: &'t Template<'a>, field: &str) -> &'t [MetricPattern<'a>] {
    if field == "dryRun" { &template.spec.dry_run } else { &template.spec.measurement_retention }
}

/// Returns `None` if the budget ran out.
pub(super) fn check(
    usage: &Use,
    set: &Set,
    in_steps: &StepPatterns,
    budget: &mut Budget,
    context: &mut Context,
) -> Option<()> {
    let at = &usage.templates_at();
    for ((field, own), in_steps) in
        FIELDS.into_iter().zip([usage.dry_run, usage.measurement_retention]).zip(&in_steps.0)
    {
        budget.spend(cost_of(texts(own)))?;
        let of_the_use = texts(own).map(|pattern| (pattern, None));
        let of_templates = set.templates.iter().flat_map(|template| {
            texts(list_of(template, field)).map(|pattern| (pattern, Some(template.name)))
        });

        let mut seen = BTreeSet::new();
        for (pattern, template) in of_the_use.chain(of_templates) {
            let owner = template.as_ref().map_or(&"the analysis" as &dyn Display, |template| template);
            let entry = format_args!("`{pattern}` in `{field}` of {owner}");
            let is_in_a_step =
                template.is_some() && !usage.is_in_an_experiment() && in_steps.contains(pattern);
            if !seen.insert(pattern) || is_in_a_step {
                context
                    .findings
                    .duplicate(
                        &PATTERN,
                        at,
                        format_args!("{entry} is also in that list of the analysis, a step or a template"),
                    )
                    .severity(template.map_or(Severity::Error, |_| context.on_mismatch))
                    .help("keep one of the entries");
            } else if matches_nothing(pattern, set, budget)? {
                context
                    .findings
                    .invalid(&PATTERN, at, format_args!("{entry} matches no metric"))
                    .severity(context.on_mismatch)
                    .help("name one of the metrics, or write `.*` for all of them");
            }
        }
    }
    Some(())
}

/// Whether that is certain without an engine for regular expressions. Returns `None` if the budget ran out.
fn matches_nothing(pattern: &str, set: &Set, budget: &mut Budget) -> Option<bool> {
    // A repetition of nothing, as in a shell's `*`, does not compile.
    if pattern.starts_with(['*', '+', '?']) {
        return Some(true);
    }
    let is_plain = !pattern.contains(|c| r"\.+*?()|[]{}^$".contains(c));
    if !is_plain || !set.is_complete || set.templates.is_empty() {
        return Some(false);
    }
    for metric in set.templates.iter().flat_map(|template| &template.metrics) {
        budget.spend(cost_of([metric.name]))?;
        if metric.name.contains(pattern) || holds_placeholder(metric.name) {
            return Some(false);
        }
    }
    Some(true)
}
