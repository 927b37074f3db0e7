//! The ports that a container declares, and those that its probes and hooks connect to.

use std::collections::BTreeSet;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::fields::check_choice;
use super::handlers::Handler;
use super::model::Container;
use crate::kube::names::{PORT_NAME_HELP, PORT_NUMBERS, is_port_name};
use crate::rule::rules;
use crate::{Findings, Path, Rule};

rules! {
    /// A container's ports have valid numbers, protocols and names.
    ///
    /// A number is from 1 to 65535, and a protocol is `TCP`, `UDP` or `SCTP`. A name is used once in its
    /// container, and has at most 15 characters, far fewer than the name of a Service's port may have.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: web:1.4
    /// -          ports: [{name: prometheus-metrics, containerPort: 9102}]
    /// +          ports: [{name: metrics, containerPort: 9102}]
    /// ```
    PORT = "pod/port";

    /// A probe or hook connects to a port number, or to the name of one of its container's ports.
    ///
    /// A quoted number is neither, and the API server refuses it. A name that the container lacks is only a
    /// warning, since a webhook may add the port. If none does, the probe never succeeds.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: web:1.4
    /// -          readinessProbe: {httpGet: {path: /ready, port: "8080"}}
    /// +          readinessProbe: {httpGet: {path: /ready, port: 8080}}
    /// ```
    HANDLER_PORT = "pod/handler-port";
}

pub(super) fn check(container: &Container, at: &Path, findings: &mut Findings) {
    let at = at.field("ports");
    let mut taken = BTreeSet::new();
    for (index, port) in container.ports().iter().enumerate() {
        let at = at.index(index);
        if let Some(name) = port.name.as_deref().filter(|name| !name.is_empty()) {
            let at = &at.field("name");
            if !is_port_name(name) {
                findings.invalid(&PORT, at, format_args!("`{name}` is not a port name")).help(PORT_NAME_HELP);
            } else if !taken.insert(name) {
                findings
                    .duplicate(&PORT, at, format_args!("another port of the container is named `{name}`"))
                    .help("rename one of them");
            }
        }
        check_number(&PORT, port.container_port, &at.field("containerPort"), findings);
        if let Some(number) = port.host_port.filter(|number| *number != 0) {
            check_number(&PORT, number, &at.field("hostPort"), findings);
        }
        check_choice(
            &PORT,
            port.protocol.as_deref(),
            &["TCP", "UDP", "SCTP"],
            &at.field("protocol"),
            findings,
        );
    }
}

pub(super) fn check_handler(handler: &Handler, container: &Container, at: &Path, findings: &mut Findings) {
    let has_port = |name: &str| container.ports().iter().any(|port| port.name.as_deref() == Some(name));
    for (field, port) in handler.ports() {
        let at = &at.field(field);
        match port {
            IntOrString::Int(number) => check_number(&HANDLER_PORT, *number, at, findings),
            IntOrString::String(name) if !is_port_name(name) => findings
                .invalid(&HANDLER_PORT, at, format_args!("the text `{name}` is not a port name"))
                .help("write a number without quotes, or the name of one of the container's ports"),
            IntOrString::String(name) if !has_port(name) && !container.has_unreadable_ports() => findings
                .risky(
                    &HANDLER_PORT,
                    at,
                    format_args!("the container has no port named `{name}` to connect to"),
                )
                .help("give one of its ports this name, or write the number"),
            IntOrString::String(_) => {}
        }
    }
    if let Some(grpc) = handler.grpc {
        check_number(&HANDLER_PORT, grpc.port, &at.field("grpc.port"), findings);
    }
}

fn check_number(rule: &'static Rule, number: i32, at: &Path, findings: &mut Findings) {
    const HELP: &str = "write a number from 1 to 65535";
    if number == 0 {
        findings.required(rule, at, "there is no port number").help(HELP);
    } else if !PORT_NUMBERS.contains(&number) {
        findings.invalid(rule, at, format_args!("{number} is not a port number")).help(HELP);
    }
}
