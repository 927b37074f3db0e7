//! Probes, of which Knative runs some itself, rewrites some, and hands the rest to the kubelet.

use k8s_openapi::api::core::v1::Probe;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::role::Role;
use crate::kube::names::{PORT_NUMBERS, is_port_name};
use crate::kube::pod::{self, Container, Handler, ProbeKind};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// Each probe has a port that Knative or the kubelet can connect to.
    ///
    /// Knative fills in the port of the serving container's readiness probe, and of its liveness probe unless
    /// that uses gRPC. A startup probe and a sidecar's probes need a number. Knative renames the container's
    /// port, so a name in a probe that the kubelet runs is a warning: it cannot be resolved.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    /// -          startupProbe: {httpGet: {path: /healthz}}
    /// +          startupProbe: {httpGet: {path: /healthz, port: 8080}}
    /// ```
    PROBE_PORT = "knative/probe-port";

    /// A readiness probe has a `failureThreshold` or `timeoutSeconds` only beside a `periodSeconds`.
    ///
    /// Without a period, Knative probes many times a second to shorten cold starts, and refuses these two fields.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    ///            readinessProbe:
    ///              httpGet: {path: /ready}
    /// +            periodSeconds: 10
    ///              timeoutSeconds: 5
    /// ```
    READINESS_PERIOD = "knative/readiness-period";
}

const NUMBER_HELP: &str = "write the number of the port that the container listens on, without quotes";

pub(super) fn check(container: &Container, role: Role, at: &Path, findings: &mut Findings) {
    // An init container may have no probe at all, which another rule reports.
    for (kind, probe) in container.probes().filter(|_| role != Role::Init) {
        let (handler, at) = (Handler::of_probe(probe), &at.field(kind.field()));
        if kind == ProbeKind::Readiness {
            // Knative's proxy runs this probe, and gives the serving container a `tcpSocket` by default.
            if role == Role::Sidecar || handler.actions().iter().any(|(_, is_set)| *is_set) {
                handler.check_action(at, findings);
            }
            check_period(probe, at, findings);
        } else {
            handler.check(at, findings);
            if let Some(grpc) = handler.grpc {
                check_for_kubelet(&IntOrString::Int(grpc.port), &at.field("grpc.port"), findings);
            }
        }
        pod::check_probe_timing(kind, probe, at, findings);
        for (field, port) in handler.ports() {
            let at = &at.field(field);
            match (role, kind) {
                (Role::Serving, _) if !check_own_port(port, container, at, findings) => {}
                (Role::Serving, ProbeKind::Readiness | ProbeKind::Liveness) => {}
                (_, ProbeKind::Readiness) if !is_unset(port) => {}
                _ => check_for_kubelet(port, at, findings),
            }
        }
    }
}

fn check_period(probe: &Probe, at: &Path, findings: &mut Findings) {
    if probe.period_seconds.unwrap_or_default() != 0 {
        return;
    }
    let fields = [("failureThreshold", probe.failure_threshold), ("timeoutSeconds", probe.timeout_seconds)];
    for (field, _) in fields.into_iter().filter(|(_, number)| *number > Some(0)) {
        findings
            .forbidden(
                &READINESS_PERIOD,
                &at.field(field),
                "Knative refuses this in a probe with no `periodSeconds`",
            )
            .help("set `periodSeconds`, or remove this field");
    }
}

/// Reports a name that is not that of the serving container's port, and returns whether there is none.
fn check_own_port(port: &IntOrString, container: &Container, at: &Path, findings: &mut Findings) -> bool {
    let IntOrString::String(name) = port else { return true };
    let own = container.ports().first().and_then(|port| port.name.as_deref()).filter(|name| !name.is_empty());
    let is_sound = name.is_empty() || name == own.unwrap_or("http") || container.has_unreadable_ports();
    if !is_sound {
        findings
            .invalid(
                &PROBE_PORT,
                at,
                format_args!("the text `{name}` is not the name of the container's port"),
            )
            .help(NUMBER_HELP);
    }
    is_sound
}

fn is_unset(port: &IntOrString) -> bool {
    match port {
        IntOrString::Int(number) => *number == 0,
        IntOrString::String(name) => name.is_empty(),
    }
}

/// Checks a port that Knative leaves as it is written.
fn check_for_kubelet(port: &IntOrString, at: &Path, findings: &mut Findings) {
    match port {
        _ if is_unset(port) => {
            findings
                .required(&PROBE_PORT, at, "Knative does not fill in this probe's port")
                .help(NUMBER_HELP);
        }
        IntOrString::Int(number) if PORT_NUMBERS.contains(number) => {}
        IntOrString::Int(number) => {
            findings
                .invalid(&PROBE_PORT, at, format_args!("{number} is not a port number"))
                .help(NUMBER_HELP);
        }
        IntOrString::String(name) if is_port_name(name) => findings
            .risky(
                &PROBE_PORT,
                at,
                format_args!("in the Pod that Knative makes, the container has no port named `{name}`"),
            )
            .help(NUMBER_HELP),
        IntOrString::String(text) => {
            findings
                .invalid(&PROBE_PORT, at, format_args!("the text `{text}` is not a port name"))
                .help(NUMBER_HELP);
        }
    }
}
