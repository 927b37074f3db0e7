//! The timing of a probe.

use k8s_openapi::api::core::v1::Probe;

use super::model::ProbeKind;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A probe's numbers are not negative, and only a readiness probe waits for several successes.
    ///
    /// The API server refuses a liveness or startup probe whose `successThreshold` is above 1. That usually
    /// comes from copying the readiness probe.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: web:1.4
    ///            livenessProbe:
    ///              httpGet: {path: /healthz, port: 8080}
    /// -            successThreshold: 2
    /// ```
    PROBE_TIMING = "pod/probe-timing";
}

pub(crate) fn check(kind: ProbeKind, probe: &Probe, at: &Path, findings: &mut Findings) {
    let numbers = [
        ("initialDelaySeconds", probe.initial_delay_seconds),
        ("timeoutSeconds", probe.timeout_seconds),
        ("periodSeconds", probe.period_seconds),
        ("successThreshold", probe.success_threshold),
        ("failureThreshold", probe.failure_threshold),
    ];
    for (field, number) in numbers {
        if let Some(number @ ..0) = number {
            findings
                .invalid(&PROBE_TIMING, &at.field(field), format_args!("{number} is negative"))
                .help("write a positive number, or remove the field");
        }
    }
    if kind != ProbeKind::Readiness && probe.success_threshold > Some(1) {
        findings
            .invalid(
                &PROBE_TIMING,
                &at.field("successThreshold"),
                "only a readiness probe can wait for several successes",
            )
            .help("write 1, or remove the field");
    }
}
