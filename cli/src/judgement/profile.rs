//! The webhook policies assume a cluster that Gardener manages, unless they are told otherwise. Most
//! repositories have no Gardener, so each finding says what was assumed, and what the other profile would do.

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};
use tidegate_catalog::Entry;
use tidegate_rules::{Document, Finding, Json, Policy, Severity};

/// `shoot-hibernation` has the setting too, but only Gardener has Shoots.
const POLICIES: [&str; 2] = ["webhook-safety", "webhook-remediation"];
const RULE_AREA: &str = "gardener/";
const SETTING: &str = "profile";
const DEFAULT: &str = "gardener";
const WITHOUT_GARDENER: &str = "kubernetes";

/// One of Gardener's profiles.
pub(super) struct Profile {
    policy: &'static str,
    name: String,
    /// The same policy for a cluster that Gardener does not manage.
    pub(super) without_gardener: Box<dyn Policy>,
}

impl Profile {
    pub(super) fn of(entry: &Entry, settings: Json) -> Result<Option<Self>> {
        let name = settings.get(SETTING).non_empty().unwrap_or(DEFAULT);
        if !POLICIES.contains(&entry.name) || name == WITHOUT_GARDENER {
            return Ok(None);
        }
        let mut other: Map<_, _> =
            settings.members().map(|(key, value)| (key.to_owned(), serde_json::json!(value))).collect();
        other.insert(SETTING.to_owned(), WITHOUT_GARDENER.into());
        let other = Value::Object(other).to_string();
        let without_gardener = entry
            .definition
            .with_settings(Document::parse(&other)?.root())
            .map_err(|fault| anyhow!("invalid settings: {fault}"))?;
        Ok(Some(Self { policy: entry.name, name: name.to_owned(), without_gardener }))
    }

    pub(super) fn bears_on(finding: &Finding) -> bool {
        finding.severity != Severity::Note && finding.rule.id.starts_with(RULE_AREA)
    }

    /// `without_gardener` is what the other profile finds in the same request.
    pub(super) fn explain(&self, finding: &mut Finding, without_gardener: &[Finding], has_manifest: bool) {
        let Self { policy, name, .. } = self;
        let stays =
            without_gardener.iter().any(|other| other.rule == finding.rule && other.path == finding.path);
        let how = if has_manifest {
            format!("`settings: {{{SETTING}: {WITHOUT_GARDENER}}}` in its ClusterAdmissionPolicy")
        } else {
            format!(
                "`policies: {{{policy}: {{settings: {{{SETTING}: {WITHOUT_GARDENER}}}}}}}` in `.tidegate.yaml`"
            )
        };
        let effect =
            if stays { "finds this too, so waive the rule if you accept the risk" } else { "accepts this" };
        finding.help = format!(
            "{}; this comes from profile `{name}`, and without Gardener you can set {how}, which {effect}",
            finding.help
        );
    }
}
