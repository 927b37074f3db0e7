//! Sets aside one rule on one object, for a reason.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use tidegate_catalog::rule_docs;
use tidegate_rules::Severity;
use tidegate_rules::kube::ObjectMeta;
use tidegate_rules::settings::nearest;

use super::placed::CheckedObject;
use crate::common::{Notice, NoticeKind};
use crate::config::Waiver;

/// Holds a line `rule: reason` for each waiver.
const ANNOTATION: &str = "tidegate/waive";

pub(crate) struct Waivers<'w> {
    /// Each one from a file, and whether it has matched a finding.
    listed: Vec<(&'w Waiver, AtomicBool)>,
    /// The positions in `listed`, by the kind, namespace and name that they are for.
    by_object: HashMap<(&'w str, Option<&'w str>, &'w str), Vec<usize>>,
    known_rules: Vec<&'static str>,
}

impl<'w> Waivers<'w> {
    pub(crate) fn new(listed: impl Iterator<Item = &'w Waiver>) -> Self {
        let listed: Vec<_> = listed.map(|waiver| (waiver, AtomicBool::new(false))).collect();
        let mut by_object: HashMap<_, Vec<_>> = HashMap::new();
        for (index, (waiver, _)) in listed.iter().enumerate() {
            by_object
                .entry((&*waiver.kind, waiver.namespace.as_deref(), &*waiver.name))
                .or_default()
                .push(index);
        }
        Self { listed, by_object, known_rules: rule_docs().into_keys().collect() }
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
        let CheckedObject { object, findings, .. } = checked;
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
        for namespace in [None, Some(&*id.namespace)] {
            let indexes = self.by_object.get(&(&*id.kind, namespace, &*id.name)).into_iter().flatten();
            for (waiver, is_used) in indexes.filter_map(|index| self.listed.get(*index)) {
                is_used.fetch_or(waive(&waiver.rule, &waiver.reason), Ordering::Relaxed);
            }
        }
        Ok(notices)
    }

    /// A notice for each waiver of a file that matched no finding.
    pub(crate) fn unused(&self) -> impl Iterator<Item = Notice> {
        let unused = self.listed.iter().filter(|(_, is_used)| !is_used.load(Ordering::Relaxed));
        unused.map(|(Waiver { rule, kind, name, .. }, _)| {
            Notice::general(
                NoticeKind::Info,
                format!("the waiver of `{rule}` for {kind} {name} matched nothing"),
            )
        })
    }
}
