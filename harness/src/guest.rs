//! The calls that Kubewarden makes to a policy.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use tidegate_catalog::Entry;

use crate::manifests::Manifests;
use crate::response::Verdict;
use crate::session::{Backend, Session};

/// A policy that answers Kubewarden's guest calls.
pub trait Guest: Sync {
    /// The policy.
    fn policy(&self) -> &Entry;

    /// Calls one function, with the session answering its host calls.
    fn call(&self, function: &str, payload: &[u8], session: &Arc<Session>) -> Result<Vec<u8>>;

    /// A session that grants what the policy's metadata declares.
    fn session(&self, cluster: Arc<dyn Backend>) -> Arc<Session> {
        Arc::new(Session::new(self.policy().metadata.clone(), cluster))
    }

    /// Why the settings are refused, if they are.
    fn settings_fault(&self, settings: &Value) -> Result<Option<String>> {
        let session = self.session(Arc::new(Manifests::default()));
        let answer: Value = serde_json::from_slice(&self.call(
            "validate_settings",
            &serde_json::to_vec(settings)?,
            &session,
        )?)?;
        match (answer.get("valid").and_then(Value::as_bool), answer.get("message").and_then(Value::as_str)) {
            (Some(true), _) => Ok(None),
            (Some(false), Some(message)) => Ok(Some(message.to_owned())),
            _ => bail!("not an answer to validate_settings: {answer}"),
        }
    }

    /// The verdict on an AdmissionRequest.
    fn validate(&self, request: &Value, settings: &Value, session: &Arc<Session>) -> Result<Verdict> {
        Ok(serde_json::from_slice(&self.call("validate", &payload(request, settings)?, session)?)?)
    }
}

/// The input of `validate`. Like the policy server, it sorts every object's keys.
pub fn payload(request: &Value, settings: &Value) -> Result<Vec<u8>> {
    let mut payload = json!({"request": request, "settings": settings});
    payload.sort_all_objects();
    Ok(serde_json::to_vec(&payload)?)
}
