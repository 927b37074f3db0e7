//! The two slips for which the API server most plainly refuses a metric's Job.

use crate::argo::analysis::placeholders::holds_placeholder;
use crate::kube::names;
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// A metric's Job has a legal name, and a `restartPolicy` of `Never` or `OnFailure`.
    ///
    /// The controller names the Job after the metric. If the API server refuses the Job, every measurement ends
    /// in an error, and the release is aborted. This is a warning, because a mutating webhook may repair the Job.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: smoke
    ///        provider:
    ///          job:
    ///            spec:
    ///              template:
    ///                spec:
    /// +                restartPolicy: Never
    ///                  containers: [{name: smoke, image: registry.example.com/smoke:1.2}]
    /// ```
    JOB = "argo/metric-job";
}

/// What is left for the metric in a Job's name, `<UID of the run>.<metric>.1`. The controller cuts off the rest.
const MAX_NAME_BYTES: usize = names::MAX_LABEL_BYTES - 36 - ".".len() - ".1".len();

pub(super) fn check(metric: Json, at: &Path, findings: &mut Findings) {
    let job = metric.at("provider.job");
    if !job.is_object() {
        return;
    }
    if let Some(name) = metric.get("name").as_text()
        && !holds_placeholder(name)
        && !names::is_subdomain(name.get(..MAX_NAME_BYTES).unwrap_or(name))
    {
        let message = format_args!(
            "its first {MAX_NAME_BYTES} characters become part of a Job's name, which the API server would refuse"
        );
        findings.risky(&JOB, &at.field("name"), message).help(names::DNS_LABEL_HELP);
    }
    let restart_policy = job.at("spec.template.spec.restartPolicy").text();
    if !matches!(restart_policy, "Never" | "OnFailure") && !holds_placeholder(restart_policy) {
        let at = &at.field("provider.job.spec.template.spec.restartPolicy");
        findings
            .risky(&JOB, at, "the API server refuses a Job unless this is `Never` or `OnFailure`")
            .help("set `restartPolicy: Never`");
    }
}
