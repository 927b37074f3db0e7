//! Sends one object through the mutating policies and then the validating ones.

use std::borrow::Cow;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use tidegate_rules::kube::split_api_version;
use tidegate_rules::rule::NOT_CHECKED;
use tidegate_rules::{Document, Finding, Findings, Path, Request};

use super::absence;
use super::cluster::OfflineCluster;
use super::policies::{Deployed, Policies, Selection};
use super::repeats::{self, PolicyFinding};
use super::surroundings::Surroundings;
use crate::objects::Object;

/// How many faults one policy may list for one object. Placing each in its source takes time.
const MAX_FINDINGS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Mutating,
    Validating,
}

/// What the policies made of an object.
pub(crate) struct Admitted {
    pub(crate) findings: Vec<PolicyFinding>,
    /// The object, if a policy changed it.
    pub(crate) mutated: Option<Box<RawValue>>,
    /// The stored object that it was judged against.
    pub(crate) old: Option<Box<RawValue>>,
}

/// An AdmissionRequest from nobody, so that no policy records a user that the cluster will not see.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AdmissionRequest<'a> {
    operation: &'a str,
    kind: serde_json::Value,
    namespace: &'a str,
    object: &'a RawValue,
    old_object: Option<&'a RawValue>,
}

pub(super) struct Admission<'a> {
    object: &'a Object,
    policies: &'a Policies,
    cluster: OfflineCluster<'a>,
    findings: Vec<PolicyFinding>,
    was_sent: bool,
}

impl<'a> Admission<'a> {
    pub(super) fn new(
        object: &'a Object,
        policies: &'a Policies,
        surroundings: &'a Surroundings<'a>,
    ) -> Self {
        Self {
            object,
            policies,
            cluster: OfflineCluster::new(surroundings, object),
            findings: Vec::new(),
            was_sent: false,
        }
    }

    /// Judges the object as a CREATE, so that nothing escapes through an UPDATE's leniency, and also
    /// as an UPDATE if there is an old one. Returns `None` if no policy selects the object.
    pub(super) fn run(mut self, old: Option<&Object>, last_phase: Phase) -> Result<Option<Admitted>> {
        let old = old.map(|old| self.as_stored(old)).transpose()?;
        let mut mutated = self.send(&self.object.json, None, last_phase)?;
        if old.is_some() {
            let created = mutated.as_deref().unwrap_or(&self.object.json);
            mutated = self.send(created, old.as_deref(), last_phase)?.or(mutated);
            repeats::drop_lenient_repeats(&mut self.findings);
        }
        repeats::drop_repeats(&mut self.findings);
        for actions in self.cluster.surroundings.alb_actions {
            actions.settle(self.object, &mut self.findings)?;
        }
        Ok((self.was_sent || !self.findings.is_empty()).then_some(Admitted {
            findings: self.findings,
            mutated,
            old,
        }))
    }

    /// The cluster holds the old object as the mutating policies left it.
    fn as_stored(&self, old: &Object) -> Result<Box<RawValue>> {
        let mutated = Admission::new(old, self.policies, self.cluster.surroundings).send(
            &old.json,
            None,
            Phase::Mutating,
        )?;
        Ok(mutated.unwrap_or_else(|| old.json.clone()))
    }

    /// Sends one request through the phases. Returns the object if a policy changed it.
    fn send(
        &mut self,
        object: &RawValue,
        old: Option<&RawValue>,
        last_phase: Phase,
    ) -> Result<Option<Box<RawValue>>> {
        let operation = if old.is_some() { "UPDATE" } else { "CREATE" };
        let matching = self.policies.matching(self.object, operation);
        let (mutating, validating): (Vec<_>, Vec<_>) =
            matching.partition(|deployed| deployed.entry.metadata.mutating);
        let mut object = Cow::Borrowed(object);
        for deployed in mutating {
            if let Some(mutated) = self.review(&[deployed], operation, &object, old)? {
                object = Cow::Owned(mutated);
            }
        }
        if last_phase == Phase::Validating {
            self.review(&validating, operation, &object, old)?;
        }
        Ok(if let Cow::Owned(mutated) = object { Some(mutated) } else { None })
    }

    /// Gives the same request to each policy. Returns the object if the last that ran changed it.
    fn review(
        &mut self,
        policies: &[&Deployed],
        operation: &str,
        object: &RawValue,
        old_object: Option<&RawValue>,
    ) -> Result<Option<Box<RawValue>>> {
        let Object { id, api_version, .. } = self.object;
        let kind = json!({"group": id.group, "version": split_api_version(api_version).1, "kind": id.kind});
        let text = serde_json::to_string(&AdmissionRequest {
            operation,
            kind,
            namespace: &id.namespace,
            object,
            old_object,
        })?;
        let document = Document::parse(&text)?;
        let request =
            Request::read(document.root(), &mut Findings::keeping(0)).context("the request is malformed")?;
        let mut mutated = None;
        for deployed in policies {
            let mut findings = Findings::keeping(MAX_FINDINGS);
            match deployed.selects([request.object, request.old_object], &id.namespace, || self.cluster.namespace(&id.namespace)) {
                Selection::Excluded => {}
                Selection::Unknown => findings
                    .not_checked(&NOT_CHECKED, &Path::new("metadata.namespace"), format_args!("the policy selects namespaces by label, and Namespace `{}` is not among the manifests", id.namespace))
                    .help("add it with `--context`"),
                Selection::Selected => {
                    self.was_sent = true;
                    let patch = deployed.policy.review(&request, &self.cluster, &mut findings);
                    mutated = patch.filter(|_| !findings.rejects()).as_ref().map(to_raw_value).transpose()?;
                }
            }
            self.keep(deployed.entry.name, &findings);
        }
        Ok(mutated)
    }

    /// Keeps a policy's findings, and one more that counts those beyond the limit.
    fn keep(&mut self, policy: &'static str, findings: &Findings) {
        let mut overflow = Findings::keeping(1);
        if findings.omitted_errors() > 0 {
            overflow
                .invalid(
                    &NOT_CHECKED,
                    &Path::new("spec"),
                    format_args!("there are {} more faults", findings.omitted_errors()),
                )
                .help("fix these first");
        }
        let in_doubt = self.cluster.take_kinds_in_doubt();
        let adopt = |mut finding: Finding| PolicyFinding {
            policy,
            detail: absence::generalise(&mut finding, &in_doubt),
            finding,
        };
        self.findings.extend(findings.kept().iter().chain(overflow.kept()).cloned().map(adopt));
    }
}
