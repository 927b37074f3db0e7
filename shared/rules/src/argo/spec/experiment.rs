//! An Experiment, and what it has in common with a canary's experiment step.

use std::collections::BTreeSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;

use super::counts::DEFAULT_PROGRESS_DEADLINE_SECONDS;
use super::experiment_service::Ports;
use super::manifest::{SPEC, TemplateService};
use super::pods::labels_of;
use super::{experiment_service, selector};
use crate::go::parse_duration;
use crate::json::Part;
use crate::kube::{ObjectMeta, Selector, names, pod};
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// Each template of an experiment has a name of its own, which can end the name of a ReplicaSet.
    ///
    /// The controller names a ReplicaSet after each template. It does not run an Experiment in which a name
    /// is missing or repeats, and a Rollout stalls at such a step.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - experiment:
    ///              templates:
    /// -              - {name: web, specRef: stable}
    /// +              - {name: baseline, specRef: stable}
    ///                - {name: web, specRef: canary}
    /// ```
    EXPERIMENT_NAMES = "argo/experiment-names";

    /// An experiment's `duration` is a duration with a unit, such as `90s` or `1h30m`.
    ///
    /// The controller takes any other text for no limit, and the experiment runs until something else ends
    /// it. This is a warning.
    ///
    /// ```diff
    ///  kind: Experiment
    ///  spec:
    /// -  duration: "600"
    /// +  duration: 10m
    /// ```
    EXPERIMENT_DURATION = "argo/experiment-duration";

    /// The `minReadySeconds` of an Experiment's template is within the progress deadline.
    ///
    /// Its pods could never be available in time, so the controller does not run the Experiment.
    /// `progressDeadlineSeconds` is 600 by default.
    ///
    /// ```diff
    ///  kind: Experiment
    ///  spec:
    /// +  progressDeadlineSeconds: 1200
    ///    templates:
    ///      - name: candidate
    ///        minReadySeconds: 900
    ///        selector: {matchLabels: {app: trial}}
    ///        template:
    ///          metadata: {labels: {app: trial}}
    ///          spec: {containers: [{name: web, image: "example.com/web:1.1"}]}
    /// ```
    EXPERIMENT_DEADLINE = "argo/experiment-deadline";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec<'a> {
    #[serde(borrow)]
    duration: Part<&'a str>,
    progress_deadline_seconds: Part<Option<i32>>,
    templates: Part<Vec<Part<Template<'a>>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Template<'a> {
    name: &'a str,
    selector: Part<LabelSelector>,
    min_ready_seconds: Part<i32>,
    service: Option<TemplateService<'a>>,
}

pub(super) fn check(experiment: Json, findings: &mut Findings) {
    let Some(spec) = experiment.get("spec").decode::<Spec>(&SPEC, findings) else { return };
    if let Some(duration) = spec.duration.readable() {
        check_duration(duration, &SPEC.field("duration"), findings);
    }
    let Some(templates) = spec.templates.readable() else { return };
    let (experiment_name, templates_at) = (ObjectMeta::of(experiment).name(), SPEC.field("templates"));
    let mut names = Names::default();
    for (index, (template, written)) in
        templates.iter().zip(experiment.at("spec.templates").items()).enumerate()
    {
        let Some(template) = template.readable() else { continue };
        let (at, pod_template) = (templates_at.index(index), written.get("template"));
        names.check(template.name, &at.field("name"), findings);
        check_selector(template, pod_template, &at, findings);
        check_deadline(template, &spec, &at.field("minReadySeconds"), findings);
        pod::check_template(pod_template, &at.field("template"), findings);
        if let Some(service) = &template.service {
            let (at, default_bytes) = (at.field("service"), experiment_name.len() + 1 + template.name.len());
            experiment_service::check_name(service.name, default_bytes, &at, findings);
            experiment_service::check_ports(Ports::of(pod_template), &at, findings);
        }
    }
}

pub(super) fn check_duration(duration: &str, at: &Path, findings: &mut Findings) {
    if !duration.is_empty() && parse_duration(duration).is_none() {
        findings
            .risky(
                &EXPERIMENT_DURATION,
                at,
                format_args!(
                    "the controller cannot read `{duration}`, so the experiment would have no time limit"
                ),
            )
            .help("use a duration such as `90s` or `1h30m`");
    }
}

/// The names of one experiment's templates so far.
#[derive(Default)]
pub(super) struct Names<'a>(BTreeSet<&'a str>);

impl<'a> Names<'a> {
    pub(super) fn check(&mut self, name: &'a str, at: &Path, findings: &mut Findings) {
        if name.is_empty() {
            findings
                .required(&EXPERIMENT_NAMES, at, "the controller runs no experiment with an unnamed template")
                .help("name it, for example `baseline`");
        } else if !self.0.insert(name) {
            findings
                .duplicate(&EXPERIMENT_NAMES, at, format_args!("an earlier template is also named `{name}`"))
                .help("give each template its own name");
        } else if !names::is_subdomain(&["experiment-", name].concat()) {
            findings
                .invalid(&EXPERIMENT_NAMES, at, format_args!("`{name}` cannot end the name of a ReplicaSet"))
                .help(names::SUBDOMAIN_HELP);
        }
    }
}

fn check_selector(template: &Template, pod_template: Json, at: &Path, findings: &mut Findings) {
    let Some(written) = template.selector.readable() else { return };
    let selector_at = at.field("selector");
    // The controller refuses `{}`, but runs a template with `matchLabels: {}` on its own hash label.
    if *written == LabelSelector::default() {
        return selector::report_missing(&selector_at, findings);
    }
    let (selector, labels) = (Selector::new(written.clone()), labels_of(pod_template));
    selector::check_against_template(&selector, &selector_at, labels, &at.field("template"), findings);
}

fn check_deadline(template: &Template, spec: &Spec, at: &Path, findings: &mut Findings) {
    let (Some(&min_ready), Some(deadline)) =
        (template.min_ready_seconds.readable(), spec.progress_deadline_seconds.readable())
    else {
        return;
    };
    let deadline = deadline.unwrap_or(DEFAULT_PROGRESS_DEADLINE_SECONDS);
    if min_ready > deadline {
        findings
            .invalid(
                &EXPERIMENT_DEADLINE,
                at,
                format_args!(
                    "the deadline of {deadline} seconds would pass before any pod counts as available"
                ),
            )
            .help("lower it, or raise `spec.progressDeadlineSeconds`");
    }
}
