//! Whether the AWS Load Balancer Controller, and then AWS, would take an Ingress's actions and conditions.
//!
//! One bad annotation stalls every Ingress that shares the load balancer.

mod action;
mod conditions;
mod faults;
mod records;
mod schema;
mod usage;

pub use schema::{decode_action, decode_conditions};

use super::ANNOTATIONS;
use super::ingress::{self, AlbKey, Backend, Ingress};
use crate::{Findings, Path, Request, Severity};
use faults::{Faults, is_faulty};
use usage::Usage;

crate::rule::rules! {
    /// The rules of `alb-annotations`.
    RULES:
    UNUSED = "alb/unused-annotation", "Warns. A backend uses each `actions.` and `conditions.` annotation.";
    MISSING_ACTION = "alb/missing-action", "A `use-annotation` backend has its action. `onMissingAction` decides if it does not.";
    BACKEND_SERVICE = "alb/backend-service", "Each backend names a service.";
    DECODING = "alb/decoding", "An annotation in use is one JSON value, with the types that the controller expects.";
    ACTION_TYPE = "alb/action-type", "An action has a known `type`, and the block that goes with it.";
    TARGET_GROUP = "alb/target-group", "Each target group names one target, and has a weight if there are several.";
    CONDITION = "alb/condition", "Each condition has the block and the values for its `field`. An unknown `field` only warns.";
    MIXED_MATCH = "alb/mixed-match", "Neither the hosts nor the path patterns of one path mix plain and regex values.";
    AWS_LIMITS = "alb/aws-limits", "Weights, stickiness, responses, redirects and condition values are within AWS's limits.";
    RECORD_FORMAT = "alb/record", "Argo Rollouts' `managed-alb-annotations` record is well formed.";
    SHARED_KEY = "alb/shared-key", "Warns. The record lists no key under two Rollouts.";
    LEGACY_RECORD_FORMAT = "alb/legacy-record", "The `managed-alb-actions` record is well formed. Only warns, without `strictLegacyRecord`.";
}

/// The settings of `alb-annotations`.
#[derive(Clone, Debug)]
pub struct Options {
    /// The Ingress classes that the controller serves.
    pub classes: Vec<String>,
    /// The prefix of its annotations.
    pub prefix: String,
    /// For a `use-annotation` backend with no action. `None` ignores it.
    pub on_missing_action: Option<Severity>,
    /// Whether a malformed legacy record rejects.
    pub strict_legacy_record: bool,
}

impl Options {
    fn serves(&self, ingress: Ingress) -> bool {
        let annotations = ingress.meta.annotations();
        let class = annotations.get("kubernetes.io/ingress.class").non_empty();
        match class.or_else(|| ingress.spec.get("ingressClassName").non_empty()) {
            Some(class) => self.classes.iter().any(|served| served == class),
            None => annotations
                .members()
                .any(|(key, _)| key.strip_prefix(&self.prefix).is_some_and(|name| name.starts_with('/'))),
        }
    }
}

/// Judges a write of an Ingress.
pub fn check(request: &Request, options: &Options, findings: &mut Findings) {
    if !ingress::is_ingress(request) {
        return;
    }
    let Some(write) = super::live_write(request, findings) else { return };
    if !ingress::SHAPE.check(write.new, &Path::ROOT, findings) {
        return;
    }
    let new = Ingress::new(write.new, request.kind.version);
    let old = write.old.map(|old| Ingress::new(old, request.kind.version));
    if options.serves(new) {
        let served_before = old.filter(|old| options.serves(*old));
        let review = Review {
            options,
            new: Usage::of(new, &options.prefix),
            old: served_before.map(|old| Usage::of(old, &options.prefix)).unwrap_or_default(),
        };
        review.check_annotations(new, findings);
        new.for_each_path_backend(&mut |backend, at| review.check_backend(backend, at, findings));
        if let Some((backend, at)) = new.default_backend() {
            review.check_backend(backend, &at, findings);
        }
    }
    records::check(new.meta, old.map(|old| old.meta), options.strict_legacy_record, findings);
}

struct Review<'a> {
    options: &'a Options,
    new: Usage<'a>,
    /// Empty unless the controller served the stored object.
    old: Usage<'a>,
}

impl Review<'_> {
    fn check_annotations(&self, ingress: Ingress, findings: &mut Findings) {
        for (key, value) in ingress.meta.annotations().members() {
            match AlbKey::parse(key, &self.options.prefix) {
                Some(AlbKey::Actions(name)) => {
                    self.check_action(name, value.text(), &ANNOTATIONS.key(key), findings);
                }
                Some(AlbKey::Conditions(name)) => {
                    self.check_conditions(name, value.text(), &ANNOTATIONS.key(key), findings);
                }
                None => {}
            }
        }
    }

    fn check_action(&self, name: &str, text: &str, at: &Path, findings: &mut Findings) {
        if !self.new.service(name).is_some_and(|service| service.uses_action) {
            return findings
                .risky(
                    &UNUSED,
                    at,
                    format_args!(
                        "no backend names `{name}` with the port `use-annotation`, so this is never read"
                    ),
                )
                .help("point a backend at it, or remove it");
        }
        // An action's faults depend on its text alone.
        let is_old = self.old.service(name).is_some_and(|old| old.uses_action && old.action == Some(text));
        action::check(text, &mut Faults::new(at, is_old, findings));
    }

    fn check_conditions(&self, name: &str, text: &str, at: &Path, findings: &mut Findings) {
        let Some(service) = self.new.service(name) else {
            return findings
                .risky(&UNUSED, at, format_args!("no backend names `{name}`, so this is never read"))
                .help("point a backend at it, or remove it");
        };
        let decoded = decode_conditions(text);
        let check = |paths, faults: &mut Faults| match &decoded {
            Ok(list) => conditions::check(list.items(), paths, faults),
            Err(error) => faults.undecodable(error),
        };
        let unchanged = self.old.service(name).filter(|old| old.conditions == Some(text));
        let is_old = unchanged.is_some_and(|old| is_faulty(&|faults| check(old.paths, faults)));
        check(service.paths, &mut Faults::new(at, is_old, findings));
    }

    fn check_backend(&self, backend: Backend, at: &Path, findings: &mut Findings) {
        let name = backend.service;
        if name.is_empty() {
            Faults::new(at, self.old.has_serviceless(backend), findings).add(
                &BACKEND_SERVICE,
                format_args!("the controller cannot build a backend that names no service"),
                "name a service, or move this to an Ingress of another class",
            );
        } else if backend.uses_annotation && self.new.lacks_action(name) {
            let mildest = if self.old.lacks_action(name) { Severity::Warning } else { Severity::Error };
            findings
                .not_found(
                    &MISSING_ACTION,
                    at,
                    format_args!(
                        "there is no annotation `{}/actions.{name}`, so the load balancer answers 503 here",
                        self.options.prefix
                    ),
                )
                .severity(self.options.on_missing_action.map(|severity| severity.max(mildest)))
                .help("add it, unless a Rollout is about to write it");
        }
    }
}
