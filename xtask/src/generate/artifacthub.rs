//! The entries that Artifact Hub indexes.

use anyhow::Result;
use serde_json::{Value, json};
use tidegate_catalog::Entry;

use super::questions;
use super::yaml::yaml;
use crate::metadata::{Release, VERSION};

pub(crate) fn repository(release: &Release) -> Result<String> {
    yaml(&without_nulls([("repositoryID", json!(release.artifact_hub_id)), ("ignore", json!([]))]))
}

/// What `kwctl scaffold artifacthub` writes, but with a fixed date and without claiming to be Kubewarden's own.
pub(crate) fn package(policy: &Entry, release: &Release) -> Result<String> {
    let metadata = &policy.metadata;
    let image = release.image(policy);
    let kinds = (!metadata.context_aware_resources.is_empty())
        .then(|| tidegate_yaml::to_string(&metadata.context_aware_resources));
    let annotations = without_nulls([
        ("kubewarden/contextAwareResources", json!(kinds.transpose()?)),
        ("kubewarden/mutation", json!(metadata.mutating.to_string())),
        ("kubewarden/questions-ui", json!(questions::form(policy)?)),
        ("kubewarden/resources", json!(policy.annotation("io.artifacthub.resources"))),
        ("kubewarden/rules", json!(tidegate_yaml::to_string(&metadata.rules)?)),
    ]);
    let install = format!(
        "Install the policy with the tidegate Helm chart, or with its `policy.yaml`. Both bring the RBAC that it needs.\n\
         To try it:\n```console\nkwctl pull {image}\n```\n"
    );
    yaml(&without_nulls([
        ("version", json!(VERSION)),
        ("name", json!(policy.name)),
        ("displayName", json!(policy.annotation("io.artifacthub.displayName"))),
        ("createdAt", json!(format!("{}T00:00:00Z", release.date))),
        ("description", json!(policy.description())),
        ("license", json!(env!("CARGO_PKG_LICENSE"))),
        ("homeURL", json!(release.source)),
        ("containersImages", json!([{"name": "policy", "image": image}])),
        ("keywords", policy.annotation("io.artifacthub.keywords").split(',').map(str::trim).collect()),
        ("links", json!(release.source.as_ref().map(|url| json!([{"name": "source", "url": url}])))),
        ("install", json!(install)),
        ("provider", json!({"name": "tidegate"})),
        ("annotations", annotations),
    ]))
}

fn without_nulls<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
