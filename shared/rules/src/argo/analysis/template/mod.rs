//! The faults that a template has by itself, whoever uses it.

pub(super) mod condition;
pub(super) mod job;
pub(super) mod provider;
mod tokens;

use std::collections::BTreeSet;

use serde::Deserialize;

use super::model::{Named, SPEC, TemplateRef};
use super::placeholders::{Piece, pieces, visit_texts};
use super::schedule::Schedule;
use crate::json::Part;
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// Each metric of a template has a name of its own.
    ///
    /// A run keeps its results by the metric's name, so the controller starts none in which a name repeats.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - {name: health, provider: {web: {url: "http://web.shop/health"}}}
    /// -    - {name: health, provider: {web: {url: "http://cart.shop/health"}}}
    /// +    - {name: cart-health, provider: {web: {url: "http://cart.shop/health"}}}
    /// ```
    METRIC_NAME = "argo/metric-name";

    /// Each `{{` in a metric opens `{{args.NAME}}`, and the template declares that argument.
    ///
    /// The controller fills in every string of a metric, a Job's script too, and aborts the release at anything
    /// else between double braces. There is no way to escape them. An argument that `spec.args` lacks is only a
    /// warning, because in a background analysis or an experiment another template may declare it.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    args: [{name: service}]
    ///    metrics:
    ///      - name: health
    /// -      provider: {web: {url: "http://{{inputs.service}}/health"}}
    /// +      provider: {web: {url: "http://{{args.service}}/health"}}
    /// ```
    PLACEHOLDER = "argo/metric-placeholder";

    /// A template does not list itself in `spec.templates`.
    ///
    /// As soon as a Rollout uses it, the controller follows the reference until it crashes, which stops every
    /// Rollout.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec:
    ///    templates:
    /// -    - {templateName: health}
    /// +    - {templateName: health, clusterScope: true}
    /// ```
    INCLUDES_ITSELF = "argo/template-includes-itself";
}

/// The verdict is long settled by then, and judging the 700,000 empty metrics that fit in a request took 680 ms.
const MAX_COUNTED_FAULTS: usize = 10_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec<'a> {
    #[serde(borrow)]
    args: Part<Vec<Named<'a>>>,
    metrics: Part<Vec<Part<Named<'a>>>>,
    templates: Part<Vec<TemplateRef<'a>>>,
}

pub(super) fn check(template: Json, itself: TemplateRef, findings: &mut Findings) {
    let written = template.get("spec");
    let Some(spec) = written.decode::<Spec>(&SPEC, findings) else { return };
    let declared = spec.args.readable().map(|args| args.iter().map(|argument| argument.name).collect());

    let mut names = BTreeSet::new();
    let metrics = spec.metrics.readable().into_iter().flatten().zip(written.get("metrics").items());
    for (index, (named, metric)) in metrics.enumerate().filter(|(_, (_, metric))| metric.is_object()) {
        if findings.omitted_errors() > MAX_COUNTED_FAULTS {
            break;
        }
        let list = SPEC.field("metrics");
        let at = &list.index(index);
        if let Some(Named { name }) = named.readable()
            && !names.insert(*name)
        {
            findings
                .duplicate(
                    &METRIC_NAME,
                    &at.field("name"),
                    format_args!("an earlier metric is named `{name}` too"),
                )
                .help("rename one of them");
        }
        if let Some(schedule) = metric.decode::<Schedule>(at, findings) {
            schedule.check(at, findings);
        }
        provider::check(metric, at, findings);
        job::check(metric, at, findings);
        condition::check(metric, at, findings);
        visit_texts(metric, at, &mut |text, at| check_placeholders(text, declared.as_ref(), at, findings));
    }

    if let Some(index) =
        spec.templates.readable().and_then(|others| others.iter().position(|other| *other == itself))
    {
        let message = format_args!("{itself} includes itself, which crashes the controller");
        findings
            .forbidden(&INCLUDES_ITSELF, &SPEC.field("templates").index(index), message)
            .help("remove the entry, or correct its `clusterScope`");
    }
}

/// `declared` is `None` if `spec.args` cannot be read.
fn check_placeholders(text: &str, declared: Option<&BTreeSet<&str>>, at: &Path, findings: &mut Findings) {
    if pieces(text).any(|piece| !piece.is_text() && piece.argument().is_none()) {
        findings
            .invalid(&PLACEHOLDER, at, "it holds a `{{` that does not open `{{args.NAME}}`")
            .help("correct the placeholder; text that needs double braces can be the `value` of an argument");
    }
    let Some(declared) = declared else { return };
    let undeclared: BTreeSet<_> =
        pieces(text).filter_map(Piece::argument).filter(|name| !declared.contains(name)).collect();
    for name in undeclared {
        findings
            .risky(
                &PLACEHOLDER,
                at,
                format_args!("it uses the argument `{name}`, which `spec.args` does not declare"),
            )
            .help("declare it there, or correct the name");
    }
}
