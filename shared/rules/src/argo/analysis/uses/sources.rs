//! Where the values that a use passes come from. These rules need no template.

use std::collections::BTreeSet;

use super::budget::{Budget, cost_of};
use super::usage::Use;
use super::written::Experiment;
use crate::argo::analysis::placeholders::{Piece, pieces};
use crate::kube::names;
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// A `fieldRef` names a field of the Rollout that the controller can read.
    ///
    /// Below `metadata` these are `name`, `namespace`, `uid`, `labels` and `annotations`, the last two with an
    /// optional `['key']`. Elsewhere a path is split at each dot and bracket, and takes no quotes. With any other
    /// path the Rollout is invalid or stalls. A path below `spec` that leads to no single value is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis:
    ///          args:
    ///            - name: version
    /// -            valueFrom: {fieldRef: {fieldPath: metadata.labels.version}}
    /// +            valueFrom: {fieldRef: {fieldPath: "metadata.labels['version']"}}
    /// ```
    FIELD_PATH = "argo/argument-field-path";

    /// A `podTemplateHashValue` is `Stable` or `Latest`.
    ///
    /// For any other word the controller passes an empty text, so a query measures the wrong Pods or none. This is
    /// a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis:
    ///          args:
    /// -          - {name: hash, valueFrom: {podTemplateHashValue: Canary}}
    /// +          - {name: hash, valueFrom: {podTemplateHashValue: Latest}}
    /// ```
    HASH = "argo/argument-hash";

    /// A placeholder in an experiment's argument names something that the experiment has.
    ///
    /// The controller fills in `templates.NAME.podTemplateHash`, `templates.NAME.replicaset.name`,
    /// `experiment.availableAt` and, if there is a `duration`, `experiment.finishedAt`. Anything else fails the
    /// experiment.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - experiment:
    ///              templates: [{name: trial, specRef: canary}]
    ///              analyses:
    ///                - name: health
    ///                  templateName: health
    /// -                args: [{name: hash, value: "{{templates.canary.podTemplateHash}}"}]
    /// +                args: [{name: hash, value: "{{templates.trial.podTemplateHash}}"}]
    /// ```
    EXPERIMENT_PLACEHOLDER = "argo/experiment-placeholder";
}

/// Checks each `valueFrom` that a Rollout passes.
pub(super) fn check_value_from(usage: &Use, rollout: Json, budget: &mut Budget, findings: &mut Findings) {
    let list = usage.at.field("args");
    for (index, argument) in usage.args.unwrap_or_default().iter().enumerate() {
        let Some(source) = argument.value_from else { continue };
        let at = &list.index(index);
        if let Some(word) =
            source.pod_template_hash_value.filter(|word| !matches!(*word, "Stable" | "Latest"))
        {
            findings
                .risky(
                    &HASH,
                    at,
                    format_args!(
                        "`podTemplateHashValue` is `{word}`, for which the controller passes an empty text"
                    ),
                )
                .help("use `Stable` or `Latest`");
        }
        match source.field_ref.map(|field| field.field_path) {
            Some(path) if path.starts_with("metadata") => check_metadata_path(path, at, findings),
            Some(path) => check_other_path(path, rollout, at, budget, findings),
            None => {}
        }
    }
}

fn check_metadata_path(path: &str, at: &Path, findings: &mut Findings) {
    let is_readable = match path.strip_suffix("']").and_then(|path| path.split_once("['")) {
        Some(("metadata.labels", key)) => names::is_qualified_name(key),
        Some(("metadata.annotations", key)) => names::is_annotation_key(key),
        Some(_) => false,
        None => matches!(
            path.strip_prefix("metadata."),
            Some("name" | "namespace" | "uid" | "labels" | "annotations")
        ),
    };
    if !is_readable {
        findings.invalid(&FIELD_PATH, at, format_args!("the controller cannot read `{path}`")).help(
            "use `metadata.name`, `metadata.namespace`, `metadata.uid`, `metadata.labels['key']` or `metadata.annotations['key']`",
        );
    }
}

fn check_other_path(path: &str, rollout: Json, at: &Path, budget: &mut Budget, findings: &mut Findings) {
    let steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    let root = steps.clone().next();
    if path.contains(['\'', '"'])
        || !matches!(root, Some("spec" | "status" | "metadata" | "kind" | "apiVersion"))
    {
        findings.invalid(&FIELD_PATH, at, format_args!("the controller cannot read `{path}`")).help(
            "start at `spec` or `status`, and write each key after a dot and without quotes, as in `spec.template.metadata.labels.app`",
        );
    // The controller fills in `status`, and `replicas` if it is unset.
    } else if root == Some("spec")
        && path != "spec.replicas"
        && follow(steps, rollout, budget)
            .is_some_and(|value| value.is_absent() || value.is_object() || value.is_list())
    {
        findings
            .risky(&FIELD_PATH, at, format_args!("`{path}` leads to no single value in this Rollout"))
            .help("correct the path; a key with a dot in it can be read only from the Rollout's own labels or annotations");
    }
}

/// Returns `None` if the budget ran out.
fn follow<'a, 's>(
    mut steps: impl Iterator<Item = &'s str>,
    from: Json<'a>,
    budget: &mut Budget,
) -> Option<Json<'a>> {
    steps.try_fold(from, |value, step| {
        if budget.is_spent() {
            return None;
        }
        budget.spend(cost_of(value.members().map(|(key, _)| key)) + value.items().count())?;
        let item = step.parse().ok().and_then(|index| value.items().nth(index));
        Some(item.unwrap_or_else(|| value.get(step)))
    })
}

/// What an experiment fills in for the placeholders in its arguments.
pub(super) struct ExperimentFacts<'a> {
    templates: BTreeSet<&'a str>,
    has_duration: bool,
}

impl<'a> ExperimentFacts<'a> {
    /// Returns `None` if they cannot be read.
    pub(super) fn of(experiment: &Experiment<'a>) -> Option<Self> {
        Some(Self {
            templates: experiment.templates.readable()?.iter().map(|template| template.name).collect(),
            has_duration: !experiment.duration.readable()?.is_empty(),
        })
    }

    pub(super) fn check(&self, usage: &Use, findings: &mut Findings) {
        for (index, argument) in usage.args.unwrap_or_default().iter().enumerate() {
            if !pieces(argument.value.unwrap_or_default()).all(|piece| self.can_fill_in(piece)) {
                findings
                    .invalid(&EXPERIMENT_PLACEHOLDER, &usage.at.field("args").index(index), "its value holds a placeholder that the experiment cannot fill in")
                    .help("use `{{templates.NAME.podTemplateHash}}` or `{{templates.NAME.replicaset.name}}` with the `name` of one of its templates, \
                           `{{experiment.availableAt}}`, or with a `duration` `{{experiment.finishedAt}}`");
            }
        }
    }

    fn can_fill_in(&self, piece: Piece) -> bool {
        let Piece::Placeholder(tag) = piece else { return piece.is_text() };
        match tag.trim() {
            "experiment.availableAt" => true,
            "experiment.finishedAt" => self.has_duration,
            tag => tag
                .strip_prefix("templates.")
                .and_then(|rest| {
                    rest.strip_suffix(".podTemplateHash").or_else(|| rest.strip_suffix(".replicaset.name"))
                })
                .is_some_and(|name| self.templates.contains(name)),
        }
    }
}
