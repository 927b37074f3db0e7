//! The one place that reads the host's error texts, which carry no code.

use tidegate_rules::cluster::{Resource, Unanswered};

/// What was asked. Errors are matched against these values, never by a loose phrase.
pub(crate) struct Question<'q> {
    pub(crate) operation: &'static str,
    pub(crate) resource: Option<&'static Resource>,
    pub(crate) name: Option<&'q str>,
}

/// What waPC, and then the host, put before the cause.
const PREFIXES: [&str; 2] = ["Host error: ", "Callback evaluation failure: "];
const OR_FAIL_OPEN: &str = "try again, or set `onLookupError: warn` to admit objects unchecked";

/// The failure that an error stands for, or `None` if it says that the object or its kind does not exist.
pub(crate) fn failure(question: &Question, text: &str) -> Option<Unanswered> {
    let text = PREFIXES.iter().fold(text, |text, prefix| text.strip_prefix(prefix).unwrap_or(text));
    if means_absent(question, text) {
        return None;
    }
    let line = first_line(text);
    let operation = question.operation;
    let (cause, remedy) = match question.resource {
        Some(Resource { api_version, kind, .. })
            if line.contains("has not been granted access to Kubernetes") =>
        {
            (
                "the policy may not read this kind",
                format!(
                    "add `{{apiVersion: {api_version}, kind: {kind}}}` to the policy's `contextAwareResources`"
                ),
            )
        }
        _ if line.contains("host capability. The violation") => (
            "the policy may not make this host call",
            format!("add `kubernetes/{operation}` to the policy's `hostCapabilities`"),
        ),
        resource if status_code(text) == Some(403) => {
            let grant = match (resource, question.name) {
                (None, _) => "`create` on SubjectAccessReview".to_owned(),
                (Some(resource), Some(_)) => format!("`get` on {}", resource.kind),
                (Some(resource), None) => format!("`list` and `watch` on {}", resource.kind),
            };
            (
                "RBAC refuses it",
                format!("grant the policy server's ServiceAccount {grant}, as `policy.yaml` does"),
            )
        }
        _ => (line, OR_FAIL_OPEN.to_owned()),
    };
    Some(Unanswered::Failed { cause: cause.to_owned(), remedy })
}

/// The failure for a reply that is not a JSON object.
pub(crate) fn unreadable() -> Unanswered {
    Unanswered::Failed {
        cause: "the host's reply is not readable".to_owned(),
        remedy: OR_FAIL_OPEN.to_owned(),
    }
}

/// A backtrace or a chain of causes may follow it.
fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// The code of the API server's answer, which the host prints as `<message>: <reason> (Status { … })`.
/// The message may hold line breaks, as `404 page not found` does.
fn status_code(text: &str) -> Option<u16> {
    let (_, status) = text.split_once("(Status {")?;
    let (_, code) = status.split_once(" code: ")?;
    code.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn means_absent(question: &Question, text: &str) -> bool {
    let Some(&Resource { api_version, kind, .. }) = question.resource else { return false };
    let after = |pieces: &[&str]| pieces.iter().try_fold(text, |rest, piece| rest.strip_prefix(piece));
    let no_object = || {
        question.name.and_then(|name| after(&["Cannot find ", api_version, "/", kind, " named '", name, "'"]))
    };
    let no_kind = || after(&["Cannot find resource ", api_version, "/", kind]);
    let no_group = || after(&["error finding resource ", api_version, " / ", kind, ": ApiError: "]);
    no_object().is_some()
        || no_kind().is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
        || no_group().is_some_and(|rest| status_code(rest) == Some(404))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const ROLLOUT: Resource = Resource { api_version: "argoproj.io/v1alpha1", kind: "Rollout", fields: &[] };

    /// The `recorded` texts are those of policy-server 1.36.0-beta.1 on kube-apiserver 1.34.3. The `lookups` suite
    /// of `make e2e` prints them with `TIDEGATE_RECORD` set, and also provokes the two `not_granted` ones.
    #[rstest]
    #[case::recorded_no_group(
        "error finding resource argoproj.io/v1alpha1 / Rollout: ApiError: 404 page not found\n: Failed to parse error data (Status { status: Some(Failure), code: 404, message: \"404 page not found\\n\", metadata: None, reason: \"Failed to parse error data\", details: None })",
        None
    )]
    #[case::recorded_no_crd("Cannot find resource argoproj.io/v1alpha1/Rollout", None)]
    #[case::recorded_rbac(
        "ApiError: rollouts.argoproj.io \"web\" is forbidden: User \"system:serviceaccount:kubewarden:policy-server\" cannot get resource \"rollouts\" in API group \"argoproj.io\" in the namespace \"shop\": Forbidden (Status { status: Some(Failure), code: 403, message: \"rollouts.argoproj.io \\\"web\\\" is forbidden: User \\\"system:serviceaccount:kubewarden:policy-server\\\" cannot get resource \\\"rollouts\\\" in API group \\\"argoproj.io\\\" in the namespace \\\"shop\\\"\", metadata: Some(ListMeta { continue_: None, remaining_item_count: None, resource_version: None, self_link: None }), reason: \"Forbidden\", details: Some(StatusDetails { name: \"web\", group: \"argoproj.io\", kind: \"rollouts\", uid: \"\", causes: [], retry_after_seconds: 0 }) })\n\nCaused by:\n    rollouts.argoproj.io \"web\" is forbidden: User \"system:serviceaccount:kubewarden:policy-server\" cannot get resource \"rollouts\" in API group \"argoproj.io\" in the namespace \"shop\": Forbidden",
        Some("grant the policy server's ServiceAccount `get` on Rollout, as `policy.yaml` does")
    )]
    #[case::recorded_no_object(
        "Cannot find argoproj.io/v1alpha1/Rollout named 'web' inside of namespace 'Some(\"shop\")'",
        None
    )]
    #[case::no_crd_with_a_backtrace(
        "Cannot find resource argoproj.io/v1alpha1/Rollout\n\nStack backtrace:",
        None
    )]
    #[case::no_group(
        "error finding resource argoproj.io/v1alpha1 / Rollout: ApiError: x: NotFound (Status { code: 404 })",
        None
    )]
    #[case::another_code_that_quotes_404(
        "error finding resource argoproj.io/v1alpha1 / Rollout: ApiError: code: 404\n: x (Status { status: Some(Failure), code: 503, message: \"code: 404\" })",
        Some(OR_FAIL_OPEN)
    )]
    #[case::rbac_with_a_line_break(
        "ApiError: no\n: Forbidden (Status { status: Some(Failure), code: 403 })",
        Some("grant the policy server's ServiceAccount `get` on Rollout, as `policy.yaml` does")
    )]
    #[case::another_object(
        "Cannot find argoproj.io/v1alpha1/Rollout named 'web2' inside of namespace 'None'",
        Some(OR_FAIL_OPEN)
    )]
    #[case::another_kind("Cannot find resource argoproj.io/v1alpha1/RolloutManager", Some(OR_FAIL_OPEN))]
    #[case::discovery_is_down(
        "error finding resource argoproj.io/v1alpha1 / Rollout: ServiceError: client error",
        Some(OR_FAIL_OPEN)
    )]
    #[case::unknown_text("Cannot find a route to the API server", Some(OR_FAIL_OPEN))]
    #[case::empty("", Some(OR_FAIL_OPEN))]
    #[case::rbac(
        "ApiError: forbidden: Forbidden (Status { status: Some(Failure), code: 403 })",
        Some("grant the policy server's ServiceAccount `get` on Rollout, as `policy.yaml` does")
    )]
    #[case::kind_not_granted(
        "Policy has not been granted access to Kubernetes argoproj.io/v1alpha1/Rollout resources. The violation has been reported.",
        Some(
            "add `{apiVersion: argoproj.io/v1alpha1, kind: Rollout}` to the policy's `contextAwareResources`"
        )
    )]
    #[case::call_not_granted(
        "Policy has not been granted access to the 'kubernetes/get_resource' host capability. The violation has been reported.",
        Some("add `kubernetes/get_resource` to the policy's `hostCapabilities`")
    )]
    fn remedies(#[case] text: &str, #[case] expected: Option<&str>) {
        let question = Question { operation: "get_resource", resource: Some(&ROLLOUT), name: Some("web") };
        let remedy =
            failure(&question, &format!("Host error: Callback evaluation failure: {text}")).map(|failure| {
                match failure {
                    Unanswered::Failed { remedy, .. } | Unanswered::NotChecked(remedy) => remedy,
                }
            });
        assert_eq!(remedy.as_deref(), expected);
    }
}
