//! The folders in each policy's `examples/`, and the files generated in them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tidegate_catalog::{Entry, GENERATED_HEADER, admission};

use crate::files::{entries_of, in_repository, read_document, read_documents};
use crate::guest::Guest;
use crate::manifests::Manifests;
use crate::response::Verdict;
use crate::session::Exchange;

/// Who sends a request unless it says otherwise.
pub const USER: &str = "kubernetes-admin";

/// A request with the settings and the cluster that it is judged with.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its folder, whose name starts with the verdict.
    pub folder: PathBuf,
    /// The AdmissionRequest.
    pub request: Value,
    /// The policy's settings.
    pub settings: Value,
    /// What lookups find.
    pub cluster: Arc<Manifests>,
}

impl Example {
    /// Every example of a policy.
    pub fn all_of(policy: &Entry) -> Result<Vec<Self>> {
        entries_of(&in_repository(format!("policies/{}/examples", policy.name)))?
            .iter()
            .map(|folder| Self::read(folder))
            .collect()
    }

    /// The example in a folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let optional = |name| {
            let path = folder.join(name);
            path.exists().then(|| read_document::<Value>(&path)).transpose()
        };
        let manifests = read_documents::<Value>(&folder.join("manifest.yaml"))?;
        let (object, others) =
            manifests.split_first().with_context(|| format!("{} has no object", folder.display()))?;
        let mut request = admission::request(Some(object), optional("old.yaml")?.as_ref(), USER);
        json_patch::merge(&mut request, &optional("request.yaml")?.unwrap_or_else(|| json!({})));
        Ok(Self {
            folder: folder.to_owned(),
            request,
            settings: optional("settings.yaml")?.unwrap_or_else(|| json!({})),
            cluster: Arc::new(Manifests::of(others.to_vec())),
        })
    }

    /// The folder's name.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    /// A guest's verdict on it.
    pub fn verdict(&self, guest: &dyn Guest) -> Result<Verdict> {
        guest.validate(&self.request, &self.settings, &guest.session(self.cluster.clone()))
    }

    /// Each generated file, with its content or `None` if it should not exist.
    pub fn generated(&self, guest: &dyn Guest) -> Result<[(PathBuf, Option<String>); 2]> {
        let review = serde_json::to_string_pretty(&admission::review(&self.request))? + "\n";
        Ok([
            (self.folder.join("request.json"), Some(review)),
            (self.folder.join("replay.yml"), self.replay(guest)?),
        ])
    }

    /// The file from which kwctl answers the policy's lookups, or `None` if it makes none.
    pub fn replay(&self, guest: &dyn Guest) -> Result<Option<String>> {
        let session = guest.session(self.cluster.clone());
        guest.validate(&self.request, &self.settings, &session)?;
        let exchanges: Vec<_> = session.exchanges().into_iter().map(replay_entry).collect();
        let replay = format!("{GENERATED_HEADER}{}", tidegate_yaml::to_string(&exchanges)?);
        Ok((!exchanges.is_empty()).then_some(replay))
    }
}

/// An entry of kwctl's replay file, whose request is a YAML document in a string.
fn replay_entry(Exchange { operation, query, answer }: Exchange) -> Value {
    let request = match operation.as_str() {
        "get_resource" => format!("!KubernetesGetResource\n{query}\n"),
        "list_resources_by_namespace" => format!("!KubernetesListResourceNamespace\n{query}\n"),
        "list_resources_all" => format!("!KubernetesListResourceAll\n{query}\n"),
        _ => {
            let renamed = json!({"request": query.get("subject_access_review"), "disable_cache": query.get("disable_cache")});
            format!("!KubernetesCanI\n{renamed}\n")
        }
    };
    let response = match answer {
        Ok(reply) => json!({"type": "Success", "payload": reply.to_string()}),
        Err(message) => json!({"type": "Error", "message": message}),
    };
    json!({"type": "Exchange", "request": request, "response": response})
}
