//! The selector by which a Rollout, or a template of an Experiment, finds its pods.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::manifest::Spec;
use super::pods::{PodLabels, Pods};
use crate::argo::review::Context;
use crate::kube::Selector;
use crate::rule::rules;
use crate::{Findings, Json, Path, kinds};

rules! {
    /// There is a selector, and it is well formed.
    ///
    /// The controller hands it to each ReplicaSet that it makes, and does not start without one. A Rollout
    /// that refers to a Deployment or a ReplicaSet may leave it out, and then uses the workload's.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    /// -  selector: null
    /// +  selector: {matchLabels: {app: web}}
    /// ```
    SELECTOR = "argo/selector";

    /// The selector matches the labels of the pods.
    ///
    /// Kubernetes refuses a ReplicaSet that would not select its own pods. If the labels come from a
    /// `workloadRef`, `onMismatch` decides whether that rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    selector: {matchLabels: {app: web}}
    ///    template:
    /// -    metadata: {labels: {app: website}}
    /// +    metadata: {labels: {app: web}}
    /// ```
    SELECTOR_MATCH = "argo/selector-match";

    /// An update does not change a Rollout's selector.
    ///
    /// The controller would lose its ReplicaSets, and replace every pod at once without running the steps.
    /// The CRD refuses the change too, from v1.9.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    /// -  selector: {matchLabels: {team: shop}}
    ///    template:
    ///      metadata: {labels: {team: shop}}
    ///  --- # stored
    ///  spec:
    ///    selector: {matchLabels: {team: null}}
    /// ```
    SELECTOR_CHANGE = "argo/selector-change";
}

const AT: Path = Path::new("spec.selector");

pub(super) fn check(spec: &Spec, pods: &Pods, context: &mut Context) {
    let Some(written) = spec.selector.readable() else { return };
    let labels = pods.labels;
    let Some(reference) = &spec.workload_ref else {
        let selector = Selector::new(written.clone().unwrap_or_default());
        if selector.is_empty() {
            report_missing(&AT, context.findings);
        } else {
            check_against_template(&selector, &AT, labels, &Path::new("spec.template"), context.findings);
        }
        return;
    };
    let Some(written) = written else {
        if reference.readable().is_some_and(|reference| reference.kind == kinds::POD_TEMPLATE.name) {
            report_missing(&AT, context.findings);
        }
        return;
    };
    if misses(&Selector::new(written.clone()), &AT, labels, context.findings) {
        context
            .findings
            .invalid(
                &SELECTOR_MATCH,
                &AT,
                "it does not match the labels of the pods that `workloadRef` supplies",
            )
            .severity(context.on_mismatch)
            .help("select only labels that the workload's template has");
    }
}

pub(super) fn report_missing(at: &Path, findings: &mut Findings) {
    findings
        .required(&SELECTOR, at, "the controller runs no pods without a selector that selects some labels")
        .help("list some of the pods' labels in `matchLabels`");
}

/// Checks the selector at `at`, and that it selects the pods of the template at `template_at`.
pub(super) fn check_against_template(
    selector: &Selector,
    at: &Path,
    labels: Option<PodLabels>,
    template_at: &Path,
    findings: &mut Findings,
) {
    if misses(selector, at, labels, findings) {
        findings
            .invalid(
                &SELECTOR_MATCH,
                &template_at.field("metadata.labels"),
                "the selector does not match these labels, so no ReplicaSet could be made",
            )
            .help(format_args!("give the pods the labels that `{at}` asks for"));
    }
}

/// Reports a malformed selector. Returns whether a well-formed one is known not to select the pods.
fn misses(selector: &Selector, at: &Path, labels: Option<PodLabels>, findings: &mut Findings) -> bool {
    let mut faults = findings.deferred();
    selector.check(&SELECTOR, at, &mut faults);
    let is_well_formed = !faults.rejects();
    findings.append(faults);
    is_well_formed && labels.is_some_and(|labels| !selector.matches(&labels.among(selector.keys())))
}

/// As the CRD does, it lets a selector be added or removed, which a move to or from `workloadRef` needs.
pub(super) fn check_unchanged(spec: &Spec, stored: Option<Json>, findings: &mut Findings) {
    let (Some(Some(new)), Some(stored)) = (spec.selector.readable(), stored) else { return };
    let Some(old) = stored.at("spec.selector").decode_leniently::<Option<LabelSelector>>() else { return };
    if Selector::new(new.clone()) != Selector::new(old) {
        findings
            .forbidden(
                &SELECTOR_CHANGE,
                &AT,
                "it cannot change, since the Rollout would lose its running pods",
            )
            .help("keep the stored selector, or create a Rollout of another name");
    }
}
