//! The parts of the Helm chart that follow the policies.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};
use tidegate_catalog::Entry;

use super::json_schema::{closed, of_type, settings_of};
use super::manifest::{audit_grants, is_audited, only_namespace, report_annotations};
use super::yaml::yaml;
use crate::metadata::{Release, VERSION};

pub(crate) fn files(policies: &[Entry], release: &Release) -> Result<[(String, String); 3]> {
    let chart = json!({
        "apiVersion": "v2",
        "name": "tidegate",
        "description": "Kubewarden policies that carry the safety checks of Kubernetes add-ons",
        "version": VERSION,
        "appVersion": VERSION,
        "sources": Vec::from_iter(&release.source),
    });
    let catalog = json!({"registry": release.registry, "edition": latest_edition(policies), "policies": policies.iter().map(catalog_entry).collect::<Value>()});
    let files = [
        ("Chart.yaml", yaml(&chart)?),
        ("catalog.yaml", yaml(&catalog)?),
        ("values.schema.json", format!("{:#}\n", schema(policies))),
    ];
    Ok(files.map(|(name, content)| (format!("charts/tidegate/{name}"), content)))
}

pub(crate) fn latest_edition(policies: &[Entry]) -> u32 {
    policies.iter().map(|policy| policy.deployment.latest_edition()).fold(1, u32::max)
}

fn catalog_entry(policy: &Entry) -> Value {
    let Entry { name, metadata, deployment, .. } = policy;
    let (mut rules, mut gained) = (Vec::new(), Vec::new());
    for rule in &metadata.rules {
        match deployment.edition_of(rule) {
            Some(edition) => gained.push(json!({"edition": edition, "rule": rule})),
            None => rules.push(rule),
        }
    }
    let only_namespace =
        only_namespace(policy).map(|(setting, default)| json!({"setting": setting, "default": default}));
    json!({
        "name": name,
        "addOn": deployment.add_on,
        "optIn": deployment.opt_in,
        "failurePolicy": deployment.failure_policy,
        "annotations": report_annotations(policy),
        "mutating": metadata.mutating,
        "backgroundAudit": metadata.background_audit,
        "edition": deployment.edition,
        "rules": rules,
        "gained": gained,
        "onlyNamespace": only_namespace,
        "settings": deployment.chart_settings,
        "contextAwareResources": metadata.context_aware_resources,
        "makesLookups": !metadata.host_capabilities.is_empty(),
        "readsWhen": deployment.reads_when,
        "rbac": deployment.rbac,
        "auditRbac": audit_grants(policy),
        "settingNames": policy.settings.iter().map(|setting| setting.name).collect::<Value>(),
    })
}

/// It refuses unknown keys, so that a misspelt value stops the install. One invalid setting would
/// otherwise keep the whole policy server from starting.
fn schema(policies: &[Entry]) -> Value {
    let seconds = || json!({"type": "integer", "minimum": 2, "maximum": 30});
    let labels = || json!({"type": "object", "additionalProperties": of_type("string")});
    let selector = || closed([("matchExpressions", of_type("array")), ("matchLabels", labels())]);
    let condition = || json!({"type": "object", "required": ["name", "expression"]});
    // These can be set for all policies, and for one.
    let common = || {
        [
            ("namespaceSelector", selector()),
            ("matchConditions", json!({"type": "array", "items": condition()})),
            // With no upper limit, a large number would take in editions that nobody has seen yet.
            (
                "reviewedEdition",
                json!({"type": "integer", "minimum": 1, "maximum": latest_edition(policies)}),
            ),
            ("mode", json!({"enum": ["monitor", "protect"]})),
            ("failurePolicy", json!({"enum": ["Ignore", "Fail"]})),
        ]
    };
    let name = || json!({"type": "string", "minLength": 1});
    let policy = |policy: &Entry| {
        let own = [
            ("enabled", of_type("boolean")),
            ("digest", json!({"type": "string", "pattern": "^sha256:[0-9a-f]{64}$"})),
            ("timeoutSeconds", seconds()),
            ("timeoutEvalSeconds", seconds()),
            ("objectSelector", selector()),
            ("settings", settings_of(policy)),
        ];
        (policy.name, closed(own.into_iter().chain(common())))
    };
    let top = [
        ("global", of_type("object")),
        ("registry", of_type("string")),
        ("tag", of_type("string")),
        (
            "monitoring",
            closed([("alerts", of_type("boolean")), ("dashboard", of_type("boolean")), ("labels", labels())]),
        ),
        (
            "addOns",
            closed(
                policies
                    .iter()
                    .map(|policy| (&*policy.deployment.add_on, closed([("enabled", of_type("boolean"))]))),
            ),
        ),
        ("policies", closed(policies.iter().map(policy))),
        (
            "auditedVersions",
            closed(
                multi_version_groups(policies)
                    .into_iter()
                    .map(|group| (group, json!({"type": "string", "pattern": "^v[0-9]"}))),
            ),
        ),
        ("kubewarden", closed([("namespace", of_type("string")), ("auditScannerServiceAccount", name())])),
        (
            "policyServer",
            closed([
                ("name", name()),
                ("serviceAccount", name()),
                ("create", of_type("boolean")),
                ("image", of_type("string")),
                ("replicas", json!({"type": "integer", "minimum": 1})),
                ("maxUnavailable", json!({"type": ["integer", "string"]})),
                ("extraSpec", of_type("object")),
            ]),
        ),
    ];
    closed(top.into_iter().chain(common()))
}

/// The audited API groups that a second rule matches in every version. Only there can the audited
/// version change without changing what is matched at admission.
fn multi_version_groups(policies: &[Entry]) -> BTreeSet<&str> {
    let rules = || policies.iter().flat_map(|policy| &policy.metadata.rules);
    let has_any_version =
        |group: &&String| rules().any(|rule| rule.api_groups.contains(group) && rule.api_versions == ["*"]);
    rules()
        .filter(|rule| is_audited(rule))
        .flat_map(|rule| &rule.api_groups)
        .filter(has_any_version)
        .map(String::as_str)
        .collect()
}
