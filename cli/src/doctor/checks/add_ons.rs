//! Which add-ons are served, and whether the audit scanner can list what each policy names.

use std::collections::{BTreeMap, BTreeSet};

use crate::doctor::diagnosis::{Outcome, Section};
use crate::doctor::needs::{self, Resource};
use crate::doctor::plan::Plan;
use crate::doctor::survey::{Served, Survey};

pub(super) fn check(survey: &Survey, plan: &Plan) -> Section {
    let mut section = Section::new("Add-ons");
    let served = &survey.served;
    for (name, resources) in &plan.add_ons {
        section.add(if resources.is_empty() {
            Outcome::note(format!("{name} is not installed"))
        } else {
            Outcome::ok(format!("{name} serves {}", groups_and_versions(resources, served)))
        });
    }
    for (policy, entry) in &survey.installed {
        for (resource, version) in
            policy.audited().filter(|&(resource, version)| !served.has(resource, version))
        {
            let repair = match served.versions(resource).first() {
                Some(other) if plan.can_choose_version(resource.group) => {
                    let other = plan.audited_versions.get(resource.group).unwrap_or(other);
                    format!(
                        "set `auditedVersions: {{{}: {other}}}`, or name that version in the policy's rules",
                        resource.group
                    )
                }
                Some(_) => format!("upgrade {} to a release that serves {version}", entry.deployment.add_on),
                None => "install that resource's CRD, or switch the policy off".to_owned(),
            };
            section.add_for(&policy.metadata.name, Outcome::fault(not_audited(resource, version), repair));
        }
    }
    if survey.installed.is_empty() {
        for policy in plan.enabled.iter().filter(|policy| policy.metadata.background_audit) {
            for (resource, named) in needs::audited(&policy.metadata.rules) {
                let version = plan.audited_versions.get(resource.group).copied().unwrap_or(named);
                if !served.has(resource, version) {
                    section.add_for(policy.name, Outcome::note(not_audited(resource, version)));
                }
            }
        }
    }
    section
}

fn not_audited(resource: Resource, version: &str) -> String {
    format!("`{resource}` is not served in {version}, which stops the policy's whole audit")
}

/// Such as `serving.knative.dev (v1, v1beta1)`.
fn groups_and_versions(resources: &BTreeSet<Resource>, served: &Served) -> String {
    let mut groups: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for &resource in resources {
        groups.entry(resource.group).or_default().extend(served.versions(resource));
    }
    let described = groups
        .into_iter()
        .map(|(group, versions)| format!("{group} ({})", Vec::from_iter(versions).join(", ")));
    described.collect::<Vec<_>>().join(", ")
}
