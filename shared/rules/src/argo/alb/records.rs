//! The rules of Argo Rollouts' two records, on an Ingress of any class.

use std::collections::BTreeMap;

use super::faults::Faults;
use crate::Findings;
use crate::argo::ANNOTATIONS;
use crate::argo::record::{LEGACY_RECORD, RECORD, Record, keys_of};
use crate::kube::ObjectMeta;
use crate::rule::rules;

rules! {
    /// Argo Rollouts' `managed-alb-annotations` record is well formed.
    ///
    /// It is a JSON object that lists, for each Rollout, the annotation keys that it wrote. Argo Rollouts
    /// writes no weight to an Ingress whose record it cannot read.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    ///      rollouts.argoproj.io/managed-alb-annotations: |
    /// -      {"web": "alb.ingress.kubernetes.io/actions.web"}
    /// +      {"web": ["alb.ingress.kubernetes.io/actions.web"]}
    /// ```
    RECORD_FORMAT = "alb/record";

    /// The record lists no key under two Rollouts.
    ///
    /// Two Rollouts that write the same annotation overwrite each other's weights. This only warns.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    ///      rollouts.argoproj.io/managed-alb-annotations: |
    ///        {"web": ["alb.ingress.kubernetes.io/actions.web"],
    /// -       "api": ["alb.ingress.kubernetes.io/actions.web"]}
    /// +       "api": ["alb.ingress.kubernetes.io/actions.api"]}
    /// ```
    SHARED_KEY = "alb/shared-key";

    /// The `managed-alb-actions` record is well formed.
    ///
    /// It holds `<rollout>:<key>` pieces between commas, and anything else stops Argo Rollouts v1.3 and
    /// earlier. Later releases do not read it, so this only warns unless `strictLegacyRecord` is set.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    /// -    rollouts.argoproj.io/managed-alb-actions: web
    /// +    rollouts.argoproj.io/managed-alb-actions: web:alb.ingress.kubernetes.io/actions.web
    /// ```
    LEGACY_RECORD_FORMAT = "alb/legacy-record";
}

pub(super) fn check(new: ObjectMeta, old: Option<ObjectMeta>, strict_legacy: bool, findings: &mut Findings) {
    let is_unchanged = |key, text| old.is_some_and(|old| old.annotation(key) == Some(text));
    if let Some(text) = new.annotation(RECORD) {
        let at = ANNOTATIONS.key(RECORD);
        let mut faults = Faults::new(&at, is_unchanged(RECORD, text), findings);
        match Record::parse(text) {
            Ok(record) => check_shared_keys(&record, &mut faults),
            Err(error) => faults.add(
                &RECORD_FORMAT,
                format_args!("{error}, so Argo Rollouts could never write a weight here"),
                "remove the annotation, and the controller writes it anew",
            ),
        }
    }
    if let Some(text) = new.annotation(LEGACY_RECORD).filter(|text| Record::parse_legacy(text).is_none()) {
        let at = ANNOTATIONS.key(LEGACY_RECORD);
        let report = if strict_legacy { Faults::add } else { Faults::warn };
        report(
            &mut Faults::new(&at, is_unchanged(LEGACY_RECORD, text), findings),
            &LEGACY_RECORD_FORMAT,
            format_args!("a piece is not `<rollout>:<key>`, which stops Argo Rollouts v1.3 and earlier"),
            "remove the annotation, which later releases do not read",
        );
    }
}

fn check_shared_keys(record: &Record, faults: &mut Faults) {
    if record.0.len() < 2 {
        return;
    }
    // Claimants are told apart by position, since names may be long.
    let mut last_claimant = BTreeMap::new();
    for (position, (name, entry)) in record.0.iter().enumerate() {
        for key in keys_of(entry).filter(|key| !key.is_empty()) {
            if let Some((earlier, other)) = last_claimant.insert(key, (position, name))
                && earlier != position
            {
                faults.warn(
                    &SHARED_KEY,
                    format_args!("`{key}` is listed under Rollouts `{other}` and `{name}`, which may overwrite each other's weights"),
                    "give each Rollout its own root service and route names",
                );
            }
        }
    }
}
