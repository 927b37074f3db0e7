//! A canary's step that runs an Experiment.

use super::experiment::{Names, check_duration};
use super::experiment_service::{self, Ports};
use super::manifest::{Canary, StepTemplate};
use super::pod_metadata;
use super::pods::Pods;
use crate::argo::model::STEPS;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// Each template of an experiment step copies the `stable` or the `canary` pods.
    ///
    /// The controller accepts any `specRef` at first, and then stalls the release when it reaches the step.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        steps:
    ///          - experiment:
    /// -            templates: [{name: baseline, specRef: baseline}]
    /// +            templates: [{name: baseline, specRef: stable}]
    /// ```
    SPEC_REF = "argo/experiment-spec-ref";
}

pub(super) fn check(canary: &Canary, rollout_name: &str, pods: &Pods, findings: &mut Findings) {
    let ports = pods.own_template.is_present().then(|| Ports::of(pods.own_template));
    for (step_index, step) in canary.readable_steps() {
        let Some(experiment) = &step.experiment else { continue };
        let step_at = STEPS.index(step_index);
        check_duration(experiment.duration, &step_at.field("experiment.duration"), findings);
        // The Experiment is named like this, with the usual hash of ten characters and an early revision.
        let experiment_bytes = rollout_name.len() + format!("-0123456789-2-{step_index}").len();
        let (mut names, templates_at) = (Names::default(), step_at.field("experiment.templates"));
        for (index, template) in experiment.templates.iter().enumerate() {
            let at = templates_at.index(index);
            names.check(template.name, &at.field("name"), findings);
            check_spec_ref(template.spec_ref, &at.field("specRef"), findings);
            pod_metadata::check_syntax(&template.metadata, &at.field("metadata"), findings);
            check_service(template, experiment_bytes, ports, &at, findings);
        }
    }
}

fn check_spec_ref(spec_ref: &str, at: &Path, findings: &mut Findings) {
    if !matches!(spec_ref, "stable" | "canary") {
        findings
            .invalid(
                &SPEC_REF,
                at,
                format_args!("`{spec_ref}` names neither version, so the release would stall at this step"),
            )
            .help("use `stable` or `canary`");
    }
}

/// A template with a weight gets a Service too.
fn check_service(
    template: &StepTemplate,
    experiment_bytes: usize,
    ports: Option<Ports>,
    at: &Path,
    findings: &mut Findings,
) {
    if template.service.is_none() && template.weight.is_none() {
        return;
    }
    let (name, at) = (template.service.as_ref().map_or("", |service| service.name), at.field("service"));
    experiment_service::check_name(name, experiment_bytes + 1 + template.name.len(), &at, findings);
    if let Some(ports) = ports {
        experiment_service::check_ports(ports, &at, findings);
    }
}
