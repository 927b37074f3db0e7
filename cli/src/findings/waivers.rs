//! Sets aside one rule on one object, for a reason.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use tidegate_catalog::Entry;
use tidegate_rules::Severity;
use tidegate_rules::kube::ObjectMeta;
use tidegate_rules::settings::nearest;

use super::placed::CheckedObject;
use crate::common::{Notice, NoticeKind};

/// Holds a line `rule: reason` for each waiver.
const ANNOTATION: &str = "tidegate/waive";

/// A waiver from the `--waivers` file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListedWaiver {
    rule: String,
    kind: String,
    namespace: Option<String>,
    name: String,
    reason: String,
    #[serde(skip)]
    is_used: AtomicBool,
}

pub(crate) struct Waivers {
    listed: Vec<ListedWaiver>,
    known_rules: Vec<&'static str>,
}

impl Waivers {
    pub(crate) fn load(file: Option<&Path>) -> Result<Self> {
        let mut waivers = Self {
            listed: Vec::new(),
            known_rules: Entry::all()?.iter().flat_map(Entry::rules).map(|rule| rule.id).collect(),
        };
        if let Some(file) = file {
            let read = || {
                let listed: Vec<ListedWaiver> =
                    tidegate_yaml::from_str::<Option<_>>(&std::fs::read_to_string(file)?)?
                        .unwrap_or_default();
                listed
                    .iter()
                    .try_for_each(|waiver| waivers.check(&waiver.rule, &waiver.reason))
                    .map(|()| listed)
            };
            waivers.listed = read().with_context(|| format!("--waivers {}", file.display()))?;
        }
        Ok(waivers)
    }

    fn check(&self, rule: &str, reason: &str) -> Result<()> {
        if !self.known_rules.contains(&rule) {
            bail!(
                "there is no rule `{rule}`; did you mean `{}`?",
                nearest(rule, self.known_rules.iter().copied()).unwrap_or_default()
            );
        }
        ensure!(!reason.trim().is_empty(), "the waiver of `{rule}` needs a reason");
        Ok(())
    }

    /// Marks an object's waived findings. A malformed waiver is a failure, and waives nothing.
    pub(crate) fn apply(&self, checked: &mut CheckedObject) -> Result<Vec<Notice>> {
        let CheckedObject { object, findings } = checked;
        let document = object.json.get().contains(ANNOTATION).then(|| object.parse()).transpose()?;
        let annotation =
            document.as_ref().and_then(|document| ObjectMeta::of(document.root()).annotation(ANNOTATION));
        let mut waive = |rule: &str, reason: &str| {
            let waived = findings
                .iter_mut()
                .filter(|found| found.finding.rule.id == rule && found.finding.severity != Severity::Note);
            waived.map(|found| found.waiver = Some(reason.trim().to_owned())).count() > 0
        };
        let mut notices = Vec::new();
        for line in annotation.unwrap_or_default().lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (rule, reason) = line.split_once(':').unwrap_or((line, ""));
            match self.check(rule, reason) {
                Ok(()) => _ = waive(rule, reason),
                Err(fault) => notices
                    .push(object.notice(NoticeKind::Failure, &format!("annotation `{ANNOTATION}`: {fault}"))),
            }
        }
        let id = &object.id;
        for waiver in self.listed.iter().filter(|waiver| waiver.kind == id.kind && waiver.name == id.name) {
            if waiver.namespace.as_ref().is_none_or(|namespace| *namespace == id.namespace)
                && waive(&waiver.rule, &waiver.reason)
            {
                waiver.is_used.store(true, Ordering::Relaxed);
            }
        }
        Ok(notices)
    }

    /// A notice for each waiver of the file that matched no finding.
    pub(crate) fn unused(&self) -> impl Iterator<Item = Notice> {
        self.listed.iter().filter(|waiver| !waiver.is_used.load(Ordering::Relaxed)).map(
            |ListedWaiver { rule, kind, name, .. }| {
                Notice::general(
                    NoticeKind::Info,
                    format!("the waiver of `{rule}` for {kind} {name} matched nothing"),
                )
            },
        )
    }
}
