//! The Service that the controller makes for a template of an experiment.

use crate::kube::names::{self, MAX_LABEL_BYTES};
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// The controller can make the Service that a template of an experiment asks for.
    ///
    /// A template with `service` or `weight` gets a Service with the ports of its containers. Unless it is
    /// named, it is called after the Experiment and the template, which easily passes 63 characters. If
    /// Kubernetes refuses the Service, the experiment fails and the release is aborted. Only an illegal
    /// `service.name` rejects; the rest depends on the revision, and is a warning.
    ///
    /// ```diff
    ///  kind: Experiment
    ///  spec:
    ///    templates:
    ///      - name: candidate
    ///        service: {}
    ///        selector: {matchLabels: {app: trial}}
    ///        template:
    ///          metadata: {labels: {app: trial}}
    ///          spec:
    ///            containers:
    ///              - name: web
    ///                image: example.com/web:1.1
    /// +              ports: [{containerPort: 8080}]
    /// ```
    EXPERIMENT_SERVICE = "argo/experiment-service";
}

/// The ports of a Pod template's containers, all of which the Service gets.
#[derive(Clone, Copy)]
pub(super) struct Ports {
    count: usize,
    are_all_named: bool,
}

impl Ports {
    pub(super) fn of(pod_template: Json) -> Self {
        let containers = pod_template.at("spec.containers").items();
        let mut ports = containers.flat_map(|container| container.get("ports").items());
        Self { count: ports.clone().count(), are_all_named: ports.all(|port| !port.get("name").is_empty()) }
    }
}

/// `default_bytes` is the length of the name that the Service gets if `name` is empty.
pub(super) fn check_name(name: &str, default_bytes: usize, at: &Path, findings: &mut Findings) {
    if name.is_empty() && default_bytes > MAX_LABEL_BYTES {
        findings
            .risky(
                &EXPERIMENT_SERVICE,
                at,
                format_args!(
                    "the Service would get a name of {default_bytes} characters, and fail the experiment"
                ),
            )
            .help(format_args!(
                "set `service.name`, or shorten the template's name to stay within {MAX_LABEL_BYTES}"
            ));
    } else if !name.is_empty() && !names::is_dns_label(name) {
        findings
            .invalid(&EXPERIMENT_SERVICE, &at.field("name"), format_args!("`{name}` cannot name a Service"))
            .help(names::DNS_LABEL_HELP);
    }
}

pub(super) fn check_ports(ports: Ports, at: &Path, findings: &mut Findings) {
    if ports.count == 0 {
        findings
            .risky(
                &EXPERIMENT_SERVICE,
                at,
                "no container lists a port, so the controller would make no Service",
            )
            .help("add `ports` to the container that serves the traffic");
    } else if ports.count > 1 && !ports.are_all_named {
        findings
            .risky(
                &EXPERIMENT_SERVICE,
                at,
                "the Service would have several ports, not all of them named, and fail the experiment",
            )
            .help("give each port of the containers a `name`");
    }
}
