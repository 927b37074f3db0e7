//! The names of environment variables, about which the controller is stricter than the API server.

use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// A Rollout's environment variables are named with letters, digits, `_`, `-` and `.`, with no digit first.
    ///
    /// Kubernetes now takes almost any name, but the controller still applies the earlier rule. It does not
    /// start a Rollout with a name that works in a Deployment, such as `Logging:Level`.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: example.com/web:1.0
    /// -          env: [{name: "Logging:Level", value: debug}]
    /// +          env: [{name: Logging__Level, value: debug}]
    /// ```
    ENV_NAME = "argo/env-name";
}

/// The rules on Pod templates report the wrong types on the way.
pub(super) fn check(template: Json, at: &Path, findings: &mut Findings) {
    for containers in ["spec.initContainers", "spec.containers"] {
        for (container_index, container) in template.at(containers).items().enumerate() {
            for (list, field) in [("env", "name"), ("envFrom", "prefix")] {
                for (index, entry) in container.get(list).items().enumerate() {
                    check_name(
                        entry.get(field).text(),
                        &at.field(containers).index(container_index).field(list).index(index).field(field),
                        findings,
                    );
                }
            }
        }
    }
}

fn check_name(name: &str, at: &Path, findings: &mut Findings) {
    // `pod/env-name` reports the names that Kubernetes refuses too.
    let suits_kubernetes = name.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=');
    let suits_controller = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !name.starts_with("..")
        && name != ".";
    if suits_kubernetes && !suits_controller {
        findings
            .invalid(&ENV_NAME, at, "the controller refuses this name, so the Rollout would not start")
            .help("use only letters, digits, `_`, `-` and `.`, and start with a letter");
    }
}
