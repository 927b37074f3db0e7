//! Writes the plan as the chart's values. What was not found is left out.

use anyhow::Result;
use serde_json::{Value, json};
use tidegate_catalog::Entry;

use super::plan::{PLAIN_PROFILE, Plan, RELEASE_TAG, stands_alone};
use super::survey::Survey;

pub(super) fn yaml(survey: &Survey, plan: &Plan) -> Result<String> {
    let mut modules = survey.installed.iter().map(|(policy, _)| policy.module());
    let installed = modules.find(|module| module.is_in_a_registry() && !module.is_an_example());
    let (registry, tag) = match plan.registry {
        Some(registry) => (Some(registry), plan.tag),
        // This release's own tag is left out, so that the next upgrade moves on.
        None => (
            installed.map(|module| module.folder),
            installed.and_then(|module| module.tag).filter(|&tag| tag != RELEASE_TAG),
        ),
    };
    let add_ons = plan.add_ons.iter().map(|(&name, own)| (name, json!({"enabled": !own.is_empty()})));
    let policies = plan.catalog.iter().map(|policy| (policy.name, policy_values(policy, survey, plan)));
    let server = match plan.shared_server {
        Some(server) => {
            json!({"create": false, "name": server.metadata.name, "serviceAccount": server.service_account()})
        }
        None => json!({"create": true, "image": plan.image, "extraSpec": plan.pull}),
    };
    let workloads = &survey.workloads;
    let mut values = json!({
        "registry": registry,
        "tag": tag,
        "addOns": add_ons.collect::<Value>(),
        "policies": policies.collect::<Value>(),
        "auditedVersions": plan.audited_versions,
        "kubewarden": {"namespace": workloads.namespace, "auditScannerServiceAccount": workloads.scanner_account},
        "policyServer": server,
    });
    drop_empty(&mut values);
    Ok(tidegate_yaml::to_string(&values)?)
}

/// A policy is named only where it departs from its add-on, because the chart takes a named one as reviewed.
fn policy_values(policy: &Entry, survey: &Survey, plan: &Plan) -> Value {
    let has_add_on = plan.add_ons.get(&*policy.deployment.add_on).is_some_and(|own| !own.is_empty());
    let (by_add_on, enabled) = (has_add_on && !policy.deployment.opt_in, plan.enables(policy));
    let profile = match survey.installed.iter().find(|(_, entry)| entry.name == policy.name) {
        _ if !enabled || !stands_alone(policy) => None,
        Some((installed, _)) => installed.spec.settings.get("profile").and_then(Value::as_str),
        None => (!survey.is_managed_by_gardener).then_some(PLAIN_PROFILE),
    };
    json!({"enabled": (enabled != by_add_on).then_some(enabled), "settings": {"profile": profile}})
}

/// Helm takes a null for an order to remove the chart's default.
fn drop_empty(value: &mut Value) {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| {
            drop_empty(field);
            !field.is_null() && field.as_object().is_none_or(|inner| !inner.is_empty())
        });
    }
}
