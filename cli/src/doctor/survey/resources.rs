//! The parts of Kubewarden's own resources that the checks read.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tidegate_catalog::{Kind, MatchRule};

use crate::doctor::needs::{self, Resource};
use crate::doctor::reference::Reference;

/// The PolicyServer that Kubewarden's own chart makes.
pub(crate) const DEFAULT_SERVER: &str = "default";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Metadata {
    pub(crate) name: String,
    labels: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(crate) struct Server {
    pub(crate) metadata: Metadata,
    pub(crate) spec: ServerSpec,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ServerSpec {
    pub(crate) image: String,
    service_account_name: Option<String>,
    #[serde(flatten)]
    pub(crate) pull: PullSettings,
}

/// How a PolicyServer reaches registries. It inherits none of this from another.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PullSettings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) image_pull_secret: Option<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) insecure_sources: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) source_authorities: BTreeMap<String, Vec<String>>,
}

impl PullSettings {
    /// Adds what only `other` has, and returns the names of the fields that gained something.
    pub(crate) fn fill_from(&mut self, other: &Self) -> Vec<&'static str> {
        let mut gained = Vec::new();
        if self.image_pull_secret.is_none() && other.image_pull_secret.is_some() {
            self.image_pull_secret.clone_from(&other.image_pull_secret);
            gained.push("imagePullSecret");
        }
        if !self.insecure_sources.is_superset(&other.insecure_sources) {
            self.insecure_sources.extend(other.insecure_sources.iter().cloned());
            gained.push("insecureSources");
        }
        if other.source_authorities.keys().any(|host| !self.source_authorities.contains_key(host)) {
            for (host, certificates) in &other.source_authorities {
                self.source_authorities.entry(host.clone()).or_insert_with(|| certificates.clone());
            }
            gained.push("sourceAuthorities");
        }
        gained
    }
}

impl Server {
    /// A pod that names no ServiceAccount runs as `default`.
    pub(crate) fn service_account(&self) -> &str {
        self.spec.service_account_name.as_deref().filter(|name| !name.is_empty()).unwrap_or("default")
    }

    pub(crate) fn is_made_by_our_chart(&self) -> bool {
        self.metadata.labels.get("app.kubernetes.io/name").is_some_and(|name| name == "tidegate")
    }
}

/// A ClusterAdmissionPolicy.
#[derive(Deserialize)]
pub(crate) struct Policy {
    pub(crate) metadata: Metadata,
    pub(crate) spec: PolicySpec,
    #[serde(default)]
    status: PolicyStatus,
}

/// The API server fills in `policyServer` and `backgroundAudit`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PolicySpec {
    module: String,
    pub(crate) policy_server: String,
    pub(crate) settings: Value,
    pub(crate) context_aware_resources: BTreeSet<Kind>,
    background_audit: bool,
    rules: Vec<MatchRule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PolicyStatus {
    policy_status: Option<String>,
    conditions: Vec<Condition>,
}

#[derive(Deserialize)]
struct Condition {
    r#type: String,
    status: String,
}

impl Policy {
    pub(crate) fn module(&self) -> Reference<'_> {
        Reference::parse(&self.spec.module)
    }

    /// What the audit scanner lists for it, each in its version.
    pub(crate) fn audited(&self) -> impl Iterator<Item = (Resource<'_>, &str)> {
        needs::audited(if self.spec.background_audit { &self.spec.rules } else { &[] })
    }

    /// Says what state it is in, unless it runs as it is written.
    pub(crate) fn why_not_running(&self) -> Option<String> {
        // A policy stays `active` while its server's new pods crash and the old ones answer.
        let is_stuck = |condition: &Condition| {
            condition.r#type == "PolicyUniquelyReachable" && condition.status == "False"
        };
        match self.status.policy_status.as_deref() {
            Some("active") if self.status.conditions.iter().any(is_stuck) => {
                Some("active, but its server's newest pods are not ready, so older ones answer".to_owned())
            }
            Some("active") => None,
            Some(status) => Some(format!("not active, but `{status}`")),
            None => Some("not active: Kubewarden's controller has given it no status".to_owned()),
        }
    }
}
