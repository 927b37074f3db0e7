//! The one port to which Knative sends requests.

use k8s_openapi::api::core::v1::ContainerPort;

use crate::kube::names::PORT_NUMBERS;
use crate::kube::pod::{Container, Pod};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The containers declare at most one port, and exactly one if there are several containers.
    ///
    /// The port tells Knative where to send requests. A container may listen on others, such as one for
    /// metrics, without declaring them.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    ///            ports:
    ///              - containerPort: 8080
    /// -            - containerPort: 9102
    /// ```
    PORT_COUNT = "knative/port-count";

    /// The port is a TCP port that Knative does not use itself, and its name is `http1`, `h2c` or unset.
    ///
    /// The name chooses the protocol, so `http` and `grpc` are refused. Knative's own proxy runs in the same Pod,
    /// and listens on 8008, 8012, 8013, 8022, 9090 and 9091.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    /// -          ports: [{name: grpc, containerPort: 9000}]
    /// +          ports: [{name: h2c, containerPort: 9000}]
    /// ```
    PORT = "knative/port";
}

const QUEUE_PROXY_PORTS: [i32; 6] = [8008, 8012, 8013, 8022, 9090, 9091];

pub(super) fn check_count(pod: &Pod, at: &Path, findings: &mut Findings) {
    let at = at.field("containers");
    let ports = pod
        .containers
        .iter()
        .flat_map(|container| (0..container.ports().len()).map(|index| (container.index, index)));
    for (container, index) in ports.skip(1) {
        findings
            .forbidden(
                &PORT_COUNT,
                &at.index(container).field("ports").index(index),
                "a Revision has only one port",
            )
            .help("declare only the port that serves requests; the others work without being declared");
    }
    if pod.containers.len() > 1
        && pod.containers.iter().all(|container| container.json.get("ports").is_empty())
    {
        findings
            .required(
                &PORT_COUNT,
                &at,
                "no container has a port, so Knative cannot tell which one serves requests",
            )
            .help("give that container `ports` with one entry");
    }
}

pub(super) fn check(container: &Container, at: &Path, findings: &mut Findings) {
    let at = at.field("ports");
    if container.is_init {
        for (index, port) in container.ports().iter().enumerate() {
            check_number(port.container_port, &at.index(index), findings);
        }
    } else if let Some(port) = container.ports().first() {
        // Any further port has to go, whatever it holds.
        check_protocol(port, &at.index(0), findings);
        check_number(port.container_port, &at.index(0), findings);
    }
}

fn check_protocol(port: &ContainerPort, at: &Path, findings: &mut Findings) {
    if let Some(name) = port.name.as_deref().filter(|name| !matches!(*name, "" | "http1" | "h2c")) {
        findings
            .invalid(
                &PORT,
                &at.field("name"),
                format_args!("the name chooses the protocol, and Knative has none called `{name}`"),
            )
            .help("write `http1`, or `h2c` for HTTP/2 and gRPC, or remove the name");
    }
    if let Some(protocol) = port.protocol.as_deref().filter(|protocol| !matches!(*protocol, "" | "TCP")) {
        findings
            .invalid(&PORT, &at.field("protocol"), format_args!("Knative does not serve `{protocol}`"))
            .help("write `TCP`, or remove the field");
    }
}

/// Zero stands for Knative's default, 8080.
fn check_number(number: i32, at: &Path, findings: &mut Findings) {
    let at = &at.field("containerPort");
    if QUEUE_PROXY_PORTS.contains(&number) {
        findings
            .forbidden(&PORT, at, format_args!("Knative's own proxy listens on {number}"))
            .help("listen on another port, such as 8080");
    } else if number != 0 && !PORT_NUMBERS.contains(&number) {
        findings
            .invalid(&PORT, at, format_args!("{number} is not a port number"))
            .help("write a number from 1 to 65535");
    }
}
