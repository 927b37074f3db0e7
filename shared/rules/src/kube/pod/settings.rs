//! The fields that concern the whole Pod: its identity, its name resolution, and the nodes that it accepts.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::containers::SECURITY_CONTEXT;
use super::fields::{check_choice, check_id};
use super::model::Pod;
use crate::json::Part;
use crate::kube::labels::check_label_map;
use crate::kube::names::{
    LABEL_VALUE_HELP, QUALIFIED_NAME_HELP, SUBDOMAIN_HELP, is_label_value, is_qualified_name, is_subdomain,
};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// The name of the Pod's service account is a DNS subdomain.
    ///
    /// No ServiceAccount can have another name, so the API server refuses the Pods.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    /// -      serviceAccountName: web@shop.iam.example.com
    /// +      serviceAccountName: web
    /// ```
    SERVICE_ACCOUNT = "pod/service-account";

    /// The DNS policy is one that Kubernetes knows, and `None` comes with a name server.
    ///
    /// With `None` the Pod has only what `dnsConfig` gives it. The API server refuses the Pods otherwise.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        dnsPolicy: None
    /// +      dnsConfig: {nameservers: [10.0.0.10]}
    /// ```
    DNS = "pod/dns";

    /// The node selector and the tolerations are well formed.
    ///
    /// A selector holds labels. A toleration with `Exists` has no value, one without a key has `Exists`, and
    /// only `NoExecute` takes `tolerationSeconds`. Whether some node fits is not checked.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        tolerations:
    /// -        - {key: pool, operator: Exists, value: web}
    /// +        - {key: pool, operator: Equal, value: web}
    /// ```
    PLACEMENT = "pod/placement";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings<'a> {
    #[serde(borrow)]
    service_account_name: Part<&'a str>,
    security_context: Part<Identity>,
    dns_policy: Part<&'a str>,
    node_selector: Part<BTreeMap<&'a str, &'a str>>,
    tolerations: Part<Vec<Toleration<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Identity {
    run_as_user: Option<i64>,
    run_as_group: Option<i64>,
    fs_group: Option<i64>,
    supplemental_groups: Vec<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Toleration<'a> {
    key: &'a str,
    operator: &'a str,
    value: &'a str,
    effect: &'a str,
    #[serde(rename = "tolerationSeconds")]
    seconds: Option<i64>,
}

pub(super) fn check(pod: &Pod, at: &Path, findings: &mut Findings) {
    let Some(settings) = pod.json.decode::<Settings>(at, findings) else { return };
    if let Some(name) =
        settings.service_account_name.readable().filter(|name| !name.is_empty() && !is_subdomain(name))
    {
        findings
            .invalid(
                &SERVICE_ACCOUNT,
                &at.field("serviceAccountName"),
                format_args!("no ServiceAccount can have the name `{name}`"),
            )
            .help(SUBDOMAIN_HELP);
    }
    if let Some(identity) = settings.security_context.readable() {
        check_identity(identity, &at.field("securityContext"), findings);
    }
    check_dns(settings.dns_policy.readable().copied(), pod, at, findings);
    if let Some(selector) = settings.node_selector.readable() {
        check_label_map(&PLACEMENT, selector, &at.field("nodeSelector"), findings);
    }
    for (index, toleration) in settings.tolerations.readable().into_iter().flatten().enumerate() {
        check_toleration(toleration, &at.field("tolerations").index(index), findings);
    }
}

fn check_identity(identity: &Identity, at: &Path, findings: &mut Findings) {
    let ids = [
        ("runAsUser", identity.run_as_user),
        ("runAsGroup", identity.run_as_group),
        ("fsGroup", identity.fs_group),
    ];
    for (field, id) in ids {
        check_id(&SECURITY_CONTEXT, id, &at.field(field), findings);
    }
    for (index, id) in identity.supplemental_groups.iter().enumerate() {
        check_id(&SECURITY_CONTEXT, Some(*id), &at.field("supplementalGroups").index(index), findings);
    }
}

fn check_dns(policy: Option<&str>, pod: &Pod, at: &Path, findings: &mut Findings) {
    const POLICIES: &[&str] = &["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"];
    check_choice(&DNS, policy, POLICIES, &at.field("dnsPolicy"), findings);
    if policy == Some("None") && pod.json.at("dnsConfig.nameservers").is_empty() {
        findings
            .required(
                &DNS,
                &at.field("dnsConfig.nameservers"),
                "`dnsPolicy: None` leaves the Pod no name server",
            )
            .help("list one, or remove `dnsPolicy`");
    }
}

fn check_toleration(toleration: &Toleration, at: &Path, findings: &mut Findings) {
    // Kubernetes 1.35 can compare numbers, behind a feature gate.
    const COMPARISONS: &[&str] = &["Lt", "Gt"];
    let &Toleration { key, operator, value, effect, seconds } = toleration;
    let (operator_at, effect_at) = (&at.field("operator"), &at.field("effect"));
    if !key.is_empty() && !is_qualified_name(key) {
        findings
            .invalid(&PLACEMENT, &at.field("key"), format_args!("no taint can have the key `{key}`"))
            .help(QUALIFIED_NAME_HELP);
    }
    match operator {
        "Exists" if !value.is_empty() => findings
            .invalid(&PLACEMENT, operator_at, "`Exists` takes no value")
            .help("write `Equal`, or remove `value`"),
        "" | "Equal" if key.is_empty() => findings
            .invalid(&PLACEMENT, operator_at, "there is no key to compare")
            .help("set `key`, or write `Exists` to tolerate every taint"),
        "" | "Equal" if !is_label_value(value) => findings
            .invalid(&PLACEMENT, &at.field("value"), format_args!("no taint can have the value `{value}`"))
            .help(LABEL_VALUE_HELP),
        _ if COMPARISONS.contains(&operator) => {}
        _ => check_choice(&PLACEMENT, Some(operator), &["Equal", "Exists"], operator_at, findings),
    }
    if seconds.is_some() && effect != "NoExecute" {
        findings
            .invalid(&PLACEMENT, effect_at, "only `NoExecute` takes `tolerationSeconds`")
            .help("write `NoExecute`, or remove `tolerationSeconds`");
    } else {
        check_choice(
            &PLACEMENT,
            Some(effect),
            &["NoSchedule", "PreferNoSchedule", "NoExecute"],
            effect_at,
            findings,
        );
    }
}
