//! A policy's native build, behind the same calls as its module.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::Value;
use tidegate_catalog::Entry;
use tidegate_rules::Finding;

use crate::guest::{Guest, payload};
use crate::session::Session;

/// A policy's native build.
pub struct Native(pub Entry);

impl Native {
    /// The policy of this name.
    pub fn named(name: &str) -> Result<Self> {
        Ok(Self(Entry::named(name)?))
    }

    /// The findings behind the verdict on an AdmissionRequest.
    pub fn findings(&self, request: &Value, settings: &Value, session: &Session) -> Result<Vec<Finding>> {
        let host = |operation: &str, query: &[u8]| session.answer(operation, query);
        let findings =
            tidegate_guest::findings(self.0.definition.configure, &payload(request, settings)?, &host)?;
        Ok(findings.kept().to_vec())
    }
}

impl Guest for Native {
    fn policy(&self) -> &Entry {
        &self.0
    }

    fn call(&self, function: &str, payload: &[u8], session: &Arc<Session>) -> Result<Vec<u8>> {
        let configure = self.0.definition.configure;
        Ok(match function {
            "validate_settings" => tidegate_guest::validate_settings(configure, payload)?,
            "validate" => tidegate_guest::validate(configure, payload, &|operation, query| {
                session.answer(operation, query)
            })?,
            other => bail!("a native policy has no function {other}"),
        })
    }
}
