//! `policy.yaml`: the RBAC that a policy needs, then its ClusterAdmissionPolicy.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};
use tidegate_catalog::{Entry, GENERATED_HEADER, Grant, MatchRule};
use tidegate_rules::kube::NAME_LABEL;
use tidegate_rules::settings::Form;

use crate::metadata::Release;

/// Where Kubewarden's own charts put their ServiceAccounts.
const NAMESPACE: &str = "kubewarden";
/// Kubewarden's default, and the longest that an evaluation may take. Under its default of 2 seconds
/// for that, one slow lookup rejects the request, whatever `onLookupError` says.
const WEBHOOK_TIMEOUT_SECONDS: u32 = 10;
const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

pub(crate) fn policy_yaml(policy: &Entry, release: &Release) -> Result<String> {
    let mut documents = Vec::new();
    documents.extend(rbac(&format!("tidegate-{}", policy.name), &policy.deployment.rbac, "policy-server"));
    documents.extend(rbac(
        &format!("tidegate-{}-audit", policy.name),
        &audit_grants(policy),
        "audit-scanner",
    ));
    documents.push(cluster_admission_policy(policy, release));
    let documents: Vec<_> = documents.iter().map(tidegate_yaml::to_string).collect::<Result<_, _>>()?;
    Ok(format!("{GENERATED_HEADER}{}", documents.join("---\n")))
}

/// Whether the audit scanner acts on a rule.
pub(crate) fn is_audited(rule: &MatchRule) -> bool {
    let names = rule.api_groups.iter().chain(&rule.api_versions).chain(&rule.resources);
    rule.operations.iter().any(|operation| operation == "CREATE") && names.into_iter().all(|name| name != "*")
}

/// The scanner lists each kind that it audits, and skips in silence one that it may not list.
pub(crate) fn audit_grants(policy: &Entry) -> Vec<Grant> {
    let audited =
        policy.metadata.rules.iter().filter(|rule| policy.metadata.background_audit && is_audited(rule));
    let grant = |rule: &MatchRule| Grant {
        api_groups: rule.api_groups.clone(),
        resources: rule.resources.clone(),
        resource_names: Vec::new(),
        verbs: vec!["list".to_owned()],
    };
    audited.map(grant).collect::<BTreeSet<_>>().into_iter().collect()
}

fn rbac(name: &str, grants: &[Grant], account: &str) -> Vec<Value> {
    if grants.is_empty() {
        return Vec::new();
    }
    let api_version = format!("{RBAC_GROUP}/v1");
    vec![
        json!({"apiVersion": api_version, "kind": "ClusterRole", "metadata": {"name": name}, "rules": grants}),
        json!({
            "apiVersion": api_version,
            "kind": "ClusterRoleBinding",
            "metadata": {"name": name},
            "roleRef": {"apiGroup": RBAC_GROUP, "kind": "ClusterRole", "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": NAMESPACE}],
        }),
    ]
}

/// The annotations from which audit reports take a result's severity and category.
pub(crate) fn report_annotations(policy: &Entry) -> Value {
    let keys = ["io.kubewarden.policy.category", "io.kubewarden.policy.severity"];
    keys.into_iter().map(|key| (key, policy.annotation(key))).collect()
}

/// The setting that names the only namespace whose objects a policy is sent, and its default.
pub(crate) fn only_namespace(policy: &Entry) -> Option<(&'static str, &'static str)> {
    let name = policy.deployment.namespace_setting.as_deref()?;
    policy.settings.iter().find_map(|setting| match setting.form {
        Form::Text(Some(default)) if setting.name == name => Some((setting.name, default)),
        _ => None,
    })
}

fn cluster_admission_policy(policy: &Entry, release: &Release) -> Value {
    let mut resource = json!({
        "apiVersion": "policies.kubewarden.io/v1",
        "kind": "ClusterAdmissionPolicy",
        "metadata": {"name": policy.name, "annotations": report_annotations(policy)},
        "spec": {
            "module": format!("registry://{}", release.image(policy)),
            "mutating": policy.metadata.mutating,
            "backgroundAudit": policy.metadata.background_audit,
            "failurePolicy": policy.deployment.failure_policy.as_deref().unwrap_or("Fail"),
            "rules": policy.metadata.rules,
            "contextAwareResources": policy.metadata.context_aware_resources,
            "settings": {},
        },
    });
    if !policy.metadata.host_capabilities.is_empty() {
        json_patch::merge(&mut resource, &json!({"spec": {"timeoutEvalSeconds": WEBHOOK_TIMEOUT_SECONDS}}));
    }
    if let Some((_, namespace)) = only_namespace(policy) {
        let selector =
            json!({"matchExpressions": [{"key": NAME_LABEL, "operator": "In", "values": [namespace]}]});
        json_patch::merge(&mut resource, &json!({"spec": {"namespaceSelector": selector}}));
    }
    resource
}
