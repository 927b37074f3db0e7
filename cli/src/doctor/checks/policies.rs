//! Whether each installed policy runs, and is let through to the kinds that it reads.

use tidegate_catalog::{Entry, Kind};
use tidegate_rules::Document;

use crate::doctor::diagnosis::{Outcome, Section};
use crate::doctor::needs;
use crate::doctor::plan::RELEASE_TAG;
use crate::doctor::survey::{Policy, Survey};

pub(super) fn check(survey: &Survey) -> Section {
    let mut section = Section::new("Policies");
    if survey.installed.is_empty() {
        section.add(Outcome::note(
            "none is installed; run this again after the install, for the grants and the policies",
        ));
    }
    for (policy, entry) in &survey.installed {
        let outcomes =
            [Some(state(policy, entry, survey)), missing_kinds(policy, entry), other_release(policy)];
        outcomes.into_iter().flatten().for_each(|outcome| section.add_for(&policy.metadata.name, outcome));
    }
    section
}

fn state(policy: &Policy, entry: &Entry, survey: &Survey) -> Outcome {
    let server = &policy.spec.policy_server;
    if survey.server(server).is_none() {
        return Outcome::fault(
            format!("there is no PolicyServer `{server}` to run it"),
            "set `policyServer.create: true`, or name a server that exists in `policyServer.name`",
        );
    }
    let Some(problem) = policy.why_not_running() else {
        return Outcome::ok(format!("active on the PolicyServer `{server}`"));
    };
    let repair = if let Some(fault) = invalid_settings(policy, entry) {
        format!("correct its settings, which keep the whole server from starting: {fault}")
    } else {
        let namespace = survey.workloads.namespace.as_deref().unwrap_or("kubewarden");
        format!(
            "if a minute does not mend it, read `kubectl logs --namespace {namespace} --selector kubewarden/policy-server={server}`"
        )
    };
    Outcome::fault(problem, repair)
}

fn invalid_settings(policy: &Policy, entry: &Entry) -> Option<String> {
    let settings = policy.spec.settings.to_string();
    let document = Document::parse(&settings).ok()?;
    entry.definition.with_settings(document.root()).err().map(|fault| fault.to_string())
}

fn missing_kinds(policy: &Policy, entry: &Entry) -> Option<Outcome> {
    let missing: Vec<_> = needs::kinds_read(entry, &policy.spec.settings)
        .filter(|kind| !policy.spec.context_aware_resources.contains(kind))
        .map(|Kind { api_version, kind }| format!("`{{apiVersion: {api_version}, kind: {kind}}}`"))
        .collect();
    (!missing.is_empty()).then(|| {
        Outcome::fault(
            "`contextAwareResources` lacks a kind that the policy reads, so those lookups fail",
            format!("add {}", missing.join(", ")),
        )
    })
}

fn other_release(policy: &Policy) -> Option<Outcome> {
    let tag = policy.module().tag.filter(|&tag| tag != RELEASE_TAG)?;
    Some(Outcome::note(format!(
        "the tag is `{tag}`, but grants and kinds were checked against what {RELEASE_TAG} needs"
    )))
}
