//! The fields of a Rollout and an Experiment that hold analyses.

use serde::Deserialize;

use crate::argo::analysis::model::{Argument, MetricPattern, Named, TemplateRef};
use crate::json::Part;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RolloutSpec<'a> {
    #[serde(borrow)]
    pub(super) strategy: Strategy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Strategy<'a> {
    #[serde(borrow)]
    pub(super) canary: Canary<'a>,
    pub(super) blue_green: BlueGreen<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Canary<'a> {
    #[serde(borrow)]
    pub(super) analysis: Option<Part<Analysis<'a>>>,
    pub(super) steps: Part<Vec<Part<Step<'a>>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct BlueGreen<'a> {
    #[serde(borrow)]
    pub(super) pre_promotion_analysis: Option<Part<Analysis<'a>>>,
    pub(super) post_promotion_analysis: Option<Part<Analysis<'a>>>,
}

/// Most steps have neither field, so both are boxed to keep a long list small.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Step<'a> {
    #[serde(borrow)]
    pub(super) analysis: Option<Box<Analysis<'a>>>,
    pub(super) experiment: Option<Box<Experiment<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Analysis<'a> {
    #[serde(borrow)]
    pub(super) templates: Vec<TemplateRef<'a>>,
    pub(super) args: Part<Vec<Argument<'a>>>,
    pub(super) dry_run: Part<Vec<MetricPattern<'a>>>,
    pub(super) measurement_retention: Part<Vec<MetricPattern<'a>>>,
}

/// An experiment step, or the `spec` of an Experiment.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Experiment<'a> {
    #[serde(borrow)]
    pub(super) duration: Part<&'a str>,
    pub(super) templates: Part<Vec<Named<'a>>>,
    pub(super) analyses: Vec<Part<ExperimentAnalysis<'a>>>,
    pub(super) dry_run: Part<Vec<MetricPattern<'a>>>,
    pub(super) measurement_retention: Part<Vec<MetricPattern<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ExperimentAnalysis<'a> {
    pub(super) template_name: &'a str,
    pub(super) cluster_scope: bool,
    pub(super) args: Part<Vec<Argument<'a>>>,
}

/// The entries of a list, or none if it cannot be read.
pub(super) fn entries<T>(list: &Part<Vec<T>>) -> &[T] {
    list.readable().map_or(&[], Vec::as_slice)
}
