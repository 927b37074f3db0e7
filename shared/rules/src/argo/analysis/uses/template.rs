//! A template that was looked up, reduced once to what its uses are compared with.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::budget::cost_of;
use crate::argo::analysis::model::{Argument, MetricPattern, Named, TemplateRef};
use crate::argo::analysis::placeholders::{Piece, holds_placeholder, pieces, visit_texts};
use crate::argo::analysis::schedule::Schedule;
use crate::{Findings, Json, Path};

pub(super) struct Template<'a> {
    pub(super) name: TemplateRef<'a>,
    pub(super) spec: Spec<'a>,
    pub(super) metrics: Vec<Metric<'a>>,
    /// Each argument that the template uses but does not declare, with the first metric that does so.
    pub(super) undeclared: BTreeMap<&'a str, &'a str>,
    /// What one use of it takes from the budget.
    pub(super) cost: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Spec<'a> {
    #[serde(borrow)]
    pub(super) args: Vec<Argument<'a>>,
    pub(super) templates: Vec<TemplateRef<'a>>,
    pub(super) dry_run: Vec<MetricPattern<'a>>,
    pub(super) measurement_retention: Vec<MetricPattern<'a>>,
    metrics: Vec<Named<'a>>,
}

pub(super) struct Metric<'a> {
    pub(super) name: &'a str,
    /// Whether the controller takes it to run for ever.
    pub(super) is_endless: bool,
    /// Kept only if an argument has a part in it.
    pub(super) schedule: Option<Box<Schedule<'a>>>,
}

impl<'a> Template<'a> {
    /// Returns `None` if a field has the wrong type, which a cluster would not have stored.
    pub(super) fn read(name: TemplateRef<'a>, object: Json<'a>) -> Option<Self> {
        let spec: Spec = decoded(object.get("spec"))?;
        // The controller validates a Rollout with the template's own defaults, and a word in place of the others.
        let defaults: BTreeMap<_, _> =
            spec.args.iter().map(|argument| (argument.name, argument.value.unwrap_or("unknown"))).collect();

        let (mut metrics, mut undeclared) = (Vec::new(), BTreeMap::new());
        for (&Named { name }, written) in spec.metrics.iter().zip(object.at("spec.metrics").items()) {
            visit_texts(written, &Path::ROOT, &mut |text, _| {
                for argument in pieces(text)
                    .filter_map(Piece::argument)
                    .filter(|argument| !defaults.contains_key(argument))
                {
                    undeclared.entry(argument).or_insert(name);
                }
            });
            let schedule: Schedule = decoded(written)?;
            let is_endless = schedule.is_endless(&|argument| defaults.get(argument).copied());
            let has_arguments = schedule.texts().any(holds_placeholder);
            metrics.push(Metric { name, is_endless, schedule: has_arguments.then(|| Box::new(schedule)) });
        }

        let schedules = metrics.iter().filter_map(|metric| metric.schedule.as_ref());
        let cost = cost_of([name.template_name])
            + cost_of(metrics.iter().map(|metric| metric.name))
            + cost_of(schedules.flat_map(|schedule| schedule.texts()))
            + cost_of(undeclared.keys().copied())
            + cost_of(
                spec.args.iter().flat_map(|argument| [argument.name, argument.value.unwrap_or_default()]),
            )
            + cost_of(spec.templates.iter().map(|other| other.template_name))
            + cost_of(
                spec.dry_run.iter().chain(&spec.measurement_retention).map(|pattern| pattern.metric_name),
            );
        Some(Self { name, spec, metrics, undeclared, cost })
    }
}

/// Decodes without reporting, since the template's wrong types are not the use's to repair.
fn decoded<'a, T: Deserialize<'a>>(value: Json<'a>) -> Option<T> {
    value.decode(&Path::ROOT, &mut Findings::keeping(0))
}
