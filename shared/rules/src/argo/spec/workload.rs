//! Where a Rollout's pods come from: its own template, or the workload that it refers to.

use super::env_names;
use super::manifest::{Spec, WorkloadRef};
use super::pods::{Pods, labels_of};
use crate::argo::review::Context;
use crate::cluster::Resource;
use crate::kube::pod;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, Json, Path, kinds};

rules! {
    /// `workloadRef` names a Deployment, a ReplicaSet or a PodTemplate, and a known way to scale it down.
    ///
    /// The controller can take its pods from no other kind, and does not start the Rollout. It reads a
    /// `scaleDown` that it does not know as `never`, so the old pods keep running; that is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template: null
    /// -  workloadRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}
    /// +  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    /// ```
    WORKLOAD_REF = "argo/workload-ref";

    /// The workload that `workloadRef` names exists.
    ///
    /// The Rollout has no pods to run until it does. `onMissingReference` decides whether that rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template: null
    /// -  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: website}
    /// +  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    ///  ---
    ///  apiVersion: apps/v1
    ///  kind: Deployment
    ///  metadata: {name: web}
    ///  spec:
    ///    template: {metadata: {labels: {app: web}}}
    /// ```
    WORKLOAD_EXISTS = "argo/workload-exists";

    /// A Rollout with a `workloadRef` has no template of its own.
    ///
    /// The controller does not start a Rollout whose template has labels or annotations beside a
    /// `workloadRef`. It ignores a template that has only containers; that is a warning.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    /// -  template: {metadata: {labels: {app: web}}}
    /// +  template: null
    /// ```
    WORKLOAD_AND_TEMPLATE = "argo/workload-and-template";
}

const TEMPLATE: Path = Path::new("spec.template");
const REFERENCE: Path = Path::new("spec.workloadRef");

/// A kind from which the controller can take a Pod template.
struct Workload {
    resource: Resource,
    template_at: &'static str,
}

const LABELS_AND_SELECTOR: &[&str] = &["spec.template.metadata.labels", "spec.selector"];

static WORKLOADS: [Workload; 3] = [
    Workload { resource: kinds::DEPLOYMENT.reading(LABELS_AND_SELECTOR), template_at: "spec.template" },
    Workload { resource: kinds::REPLICA_SET.reading(LABELS_AND_SELECTOR), template_at: "spec.template" },
    Workload {
        resource: kinds::POD_TEMPLATE.reading(&["template.metadata.labels"]),
        template_at: "template",
    },
];

/// Checks the Rollout's own template or its reference, and returns what is known of its pods.
pub(super) fn check<'a, 'c: 'a>(spec: &Spec, template: Json<'a>, context: &mut Context<'_, 'c>) -> Pods<'a> {
    let Some(reference) = &spec.workload_ref else {
        pod::check_template(template, &TEMPLATE, context.findings);
        env_names::check(template, &TEMPLATE, context.findings);
        return Pods { labels: labels_of(template), own_template: template, workload_selector: Json::ABSENT };
    };
    check_unused_template(template, context.findings);
    let Some(reference) = reference.readable() else { return Pods::default() };
    check_scale_down(reference.scale_down, context.findings);
    look_up(reference, context).unwrap_or_default()
}

/// The controller writes a template of empty fields back into such a Rollout, which is no fault.
fn check_unused_template(template: Json, findings: &mut Findings) {
    let has = |field| !template.at(field).is_empty();
    let help = "remove `template`, or remove `workloadRef`";
    if has("metadata.labels") || has("metadata.annotations") {
        findings
            .forbidden(
                &WORKLOAD_AND_TEMPLATE,
                &TEMPLATE,
                "the pods also come from `workloadRef`, so the Rollout would not start",
            )
            .help(help);
    } else if has("spec.containers") {
        findings
            .risky(&WORKLOAD_AND_TEMPLATE, &TEMPLATE, "the pods come from `workloadRef`, so this is ignored")
            .help(help);
    }
}

fn check_scale_down(scale_down: &str, findings: &mut Findings) {
    if !matches!(scale_down, "" | "never" | "onsuccess" | "progressively") {
        findings
            .risky(
                &WORKLOAD_REF,
                &REFERENCE.field("scaleDown"),
                format_args!(
                    "the controller does not know `{scale_down}`, and would never scale the workload down"
                ),
            )
            .help("use `never`, `onsuccess` or `progressively`");
    }
}

/// Returns `None` if the workload was not found; a finding already says why.
fn look_up<'c>(reference: &WorkloadRef, context: &mut Context<'_, 'c>) -> Option<Pods<'c>> {
    let &WorkloadRef { api_version, kind, name, .. } = reference;
    let Some(Workload { resource, template_at }) = WORKLOADS
        .iter()
        .find(|workload| workload.resource.api_version == api_version && workload.resource.kind == kind)
    else {
        context
            .findings
            .invalid(
                &WORKLOAD_REF,
                &REFERENCE,
                format_args!("the controller cannot take pods from the kind `{kind}` of `{api_version}`"),
            )
            .help("refer to a Deployment or ReplicaSet of `apps/v1`, or a PodTemplate of `v1`");
        return None;
    };
    match context.lookups.get(resource, context.namespace, name, &REFERENCE, context.findings) {
        Reference::Found(workload) => Some(Pods {
            labels: labels_of(workload.at(template_at)),
            own_template: Json::ABSENT,
            workload_selector: workload.at("spec.selector"),
        }),
        Reference::Absent => {
            let severity = context.severity_of_absence(resource);
            context
                .findings
                .not_found(
                    &WORKLOAD_EXISTS,
                    &REFERENCE,
                    format_args!("there is no {kind} `{name}`, and the Rollout has no pods without it"),
                )
                .severity(severity)
                .help("create it in the Rollout's namespace, or correct the name");
            None
        }
        Reference::Unknown => None,
    }
}
