//! The names that Knative keeps for itself.

use super::role::Role;
use crate::kube::pod::Container;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// No container or environment variable has a name that Knative uses itself.
    ///
    /// Knative adds a container named `queue-proxy`. It sets `K_SERVICE`, `K_CONFIGURATION` and `K_REVISION`, and
    /// in the container that serves requests it sets `PORT` to the declared port.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    /// -          env: [{name: PORT, value: "3000"}]
    /// +          ports: [{containerPort: 3000}]
    /// ```
    RESERVED_NAME = "knative/reserved-name";
}

pub(super) fn check(container: &Container, role: Role, at: &Path, findings: &mut Findings) {
    if container.spec.name == "queue-proxy" {
        findings
            .forbidden(
                &RESERVED_NAME,
                &at.field("name"),
                "Knative adds its own container named `queue-proxy`",
            )
            .help("choose another name");
    }
    let at = at.field("env");
    for (index, variable) in container.env().iter().enumerate() {
        let name = variable.name.as_str();
        let help = match name {
            "K_SERVICE" | "K_CONFIGURATION" | "K_REVISION" => "remove the variable",
            "PORT" if role == Role::Serving => {
                "remove the variable, and put the number in `ports[0].containerPort`"
            }
            _ => continue,
        };
        findings
            .forbidden(
                &RESERVED_NAME,
                &at.index(index).field("name"),
                format_args!("Knative sets `{name}` itself"),
            )
            .help(help);
    }
}
