//! What a container is called, what it runs, and as whom.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::SecurityContext;

use super::fields::{PULL_POLICIES, check_choice, check_id};
use super::model::{Container, Pod};
use crate::kube::names::{DNS_LABEL_HELP, is_dns_label};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The Pod has a container, and each container has a DNS label of its own as its name.
    ///
    /// Init containers share their names with the others. The API server refuses the Pods otherwise.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    /// -        - {name: web_app, image: "web:1.4"}
    /// +        - {name: web-app, image: "web:1.4"}
    /// ```
    CONTAINERS = "pod/containers";

    /// Each container has an image, and its pull policy is one that Kubernetes knows.
    ///
    /// The policy is `Always`, `IfNotPresent` or `Never`, in exactly this spelling. An image with white space
    /// around it gets into a ReplicaSet, which then cannot create any Pod.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    /// -        - {name: web, image: "web:1.4", imagePullPolicy: always}
    /// +        - {name: web, image: "web:1.4", imagePullPolicy: Always}
    /// ```
    IMAGE = "pod/image";

    /// A container's `terminationMessagePolicy` is `File` or `FallbackToLogsOnError`.
    ///
    /// The API server refuses the Pods otherwise.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    /// -        - {name: web, image: "web:1.4", terminationMessagePolicy: Logs}
    /// +        - {name: web, image: "web:1.4", terminationMessagePolicy: FallbackToLogsOnError}
    /// ```
    TERMINATION_MESSAGE = "pod/termination-message";

    /// A security context has ids in range, and does not contradict itself.
    ///
    /// User and group ids are from 0 to 2147483647. A privileged container can always gain privileges, so the
    /// API server refuses one that says otherwise.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: web:1.4
    /// -          securityContext: {privileged: true, allowPrivilegeEscalation: false}
    /// +          securityContext: {allowPrivilegeEscalation: false}
    /// ```
    pub(super) SECURITY_CONTEXT = "pod/security-context";
}

pub(super) fn check_names(pod: &Pod, may_be_unnamed: bool, at: &Path, findings: &mut Findings) {
    if pod.has_all_containers && pod.containers.is_empty() {
        findings
            .required(&CONTAINERS, &at.field("containers"), "there is no container to run")
            .help("add one, and check the indentation of `containers`");
    }
    let mut taken = BTreeSet::new();
    for container in pod.all_containers() {
        let list_at = at.field(container.list());
        let container_at = list_at.index(container.index);
        let (name, at) = (container.spec.name.as_str(), &container_at.field("name"));
        if name.is_empty() {
            if !may_be_unnamed && container.lacks("name") {
                findings.required(&CONTAINERS, at, "the container has no name").help("set `name`");
            }
        } else if !is_dns_label(name) {
            findings
                .invalid(&CONTAINERS, at, format_args!("`{name}` is not a DNS label"))
                .help(DNS_LABEL_HELP);
        } else if !taken.insert(name) {
            findings
                .duplicate(&CONTAINERS, at, format_args!("another container is named `{name}`"))
                .help("rename one of them");
        }
    }
}

pub(super) fn check(container: &Container, at: &Path, findings: &mut Findings) {
    let spec = &container.spec;
    if container.lacks("image") {
        findings.required(&IMAGE, &at.field("image"), "the container has no image").help("set `image`");
    } else if spec.image.as_deref().is_some_and(|image| image.trim() != image) {
        findings
            .invalid(&IMAGE, &at.field("image"), "it starts or ends with white space")
            .help("remove that");
    }
    check_choice(
        &IMAGE,
        spec.image_pull_policy.as_deref(),
        PULL_POLICIES,
        &at.field("imagePullPolicy"),
        findings,
    );
    check_choice(
        &TERMINATION_MESSAGE,
        spec.termination_message_policy.as_deref(),
        &["File", "FallbackToLogsOnError"],
        &at.field("terminationMessagePolicy"),
        findings,
    );
    if let Some(context) = &spec.security_context {
        check_security_context(context, &at.field("securityContext"), findings);
    }
}

fn check_security_context(context: &SecurityContext, at: &Path, findings: &mut Findings) {
    check_id(&SECURITY_CONTEXT, context.run_as_user, &at.field("runAsUser"), findings);
    check_id(&SECURITY_CONTEXT, context.run_as_group, &at.field("runAsGroup"), findings);
    if context.privileged == Some(true) && context.allow_privilege_escalation == Some(false) {
        findings
            .invalid(
                &SECURITY_CONTEXT,
                at,
                "`privileged: true` contradicts `allowPrivilegeEscalation: false`",
            )
            .help("remove one of them");
    }
}
