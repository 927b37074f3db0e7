//! A policy's whole Kubewarden metadata: its own `metadata.yml`, and what is the same for all.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_harness::files::in_repository;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// `release.yml`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(not(feature = "generate"), expect(dead_code, reason = "only generated files name every field"))]
pub(crate) struct Release {
    pub(crate) registry: String,
    pub(crate) source: Option<String>,
    pub(crate) artifact_hub_id: Option<String>,
    pub(crate) date: String,
}

impl Release {
    pub(crate) fn read() -> Result<Self> {
        let text = fs::read_to_string(in_repository("release.yml")).context("cannot read release.yml")?;
        tidegate_yaml::from_str(&text).context("release.yml")
    }

    /// Where a policy is pulled from. Artifact Hub needs the tag to be `v<version>`.
    pub(crate) fn image(&self, policy: &Entry) -> String {
        format!("{}/{}:v{VERSION}", self.registry, policy.name)
    }
}

pub(crate) fn annotations(policy: &Entry, release: &Release) -> BTreeMap<String, String> {
    let common = [
        ("title", Some(policy.name.to_owned())),
        ("version", Some(VERSION.to_owned())),
        ("license", Some(env!("CARGO_PKG_LICENSE").to_owned())),
        ("ociUrl", Some(format!("{}/{}", release.registry, policy.name))),
        ("source", release.source.clone()),
        ("url", release.source.clone()),
    ];
    let mut annotations = policy.metadata.annotations.clone();
    annotations.extend(
        common.into_iter().filter_map(|(key, value)| Some((format!("io.kubewarden.policy.{key}"), value?))),
    );
    annotations
}

/// The content of the module's custom section, in the order that `kwctl annotate` writes.
pub(crate) fn embedded(policy: &Entry) -> Result<Value> {
    let mut annotations = annotations(policy, &Release::read()?);
    annotations.insert("io.kubewarden.policy.usage".to_owned(), policy.definition.readme.to_owned());
    Ok(json!({
        "protocolVersion": "v1",
        "rules": policy.metadata.rules,
        "annotations": annotations,
        "mutating": policy.metadata.mutating,
        "backgroundAudit": policy.metadata.background_audit,
        "executionMode": "kubewarden-wapc",
        "policyType": "kubernetes",
        "contextAwareResources": policy.metadata.context_aware_resources,
        "hostCapabilities": policy.metadata.host_capabilities,
    }))
}
