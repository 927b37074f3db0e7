//! Reports the faults at one place, as warnings if the stored object has them too.
//!
//! Otherwise an old fault would block every weight change, and the removal of finalizers.

use std::fmt::Arguments;

use crate::go::UnmarshalError;
use crate::rule::rules;
use crate::{Findings, Path, Rule, Severity};

rules! {
    /// An annotation in use is one JSON value, with the types that the controller expects.
    ///
    /// A wrong type is a fault even in a block that is not used. On an annotation that it cannot decode,
    /// the controller stops updating the load balancer, for every Ingress that shares it.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    ///      alb.ingress.kubernetes.io/actions.web: |
    /// -      {"type": "fixed-response", "fixedResponseConfig": {"statusCode": 503}}
    /// +      {"type": "fixed-response", "fixedResponseConfig": {"statusCode": "503"}}
    /// ```
    DECODING = "alb/decoding";

    /// Weights, stickiness, responses, redirects and condition values are within AWS's limits.
    ///
    /// The controller passes these on unchecked. When AWS refuses one, the controller stops updating the
    /// load balancer, for every Ingress that shares it.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    ///      alb.ingress.kubernetes.io/actions.web: |
    /// -      {"type": "redirect", "redirectConfig": {"protocol": "HTTPS", "statusCode": "301"}}
    /// +      {"type": "redirect", "redirectConfig": {"protocol": "HTTPS", "statusCode": "HTTP_301"}}
    /// ```
    AWS_LIMITS = "alb/aws-limits";
}

pub(super) struct Faults<'f> {
    at: &'f Path<'f>,
    is_old: bool,
    findings: &'f mut Findings,
}

impl<'f> Faults<'f> {
    pub(super) fn new(at: &'f Path<'f>, is_old: bool, findings: &'f mut Findings) -> Self {
        Self { at, is_old, findings }
    }

    pub(super) fn add(&mut self, rule: &'static Rule, message: Arguments, help: &str) {
        let (severity, note) =
            if self.is_old { (Severity::Warning, " (as already stored)") } else { (Severity::Error, "") };
        self.findings.invalid(rule, self.at, format_args!("{message}{note}")).severity(severity).help(help);
    }

    pub(super) fn warn(&mut self, rule: &'static Rule, message: Arguments, help: &str) {
        self.findings.risky(rule, self.at, message).help(help);
    }

    /// A fault for which the controller gives up on the load balancer.
    pub(super) fn stalls(&mut self, rule: &'static Rule, fault: Arguments, help: &str) {
        self.add(
            rule,
            format_args!("{fault}, so the controller would stop updating the load balancer"),
            help,
        );
    }

    pub(super) fn undecodable(&mut self, error: &UnmarshalError) {
        self.stalls(&DECODING, format_args!("{error}"), "correct the JSON");
    }

    pub(super) fn refused_by_aws(&mut self, what: Arguments, help: &str) {
        self.add(
            &AWS_LIMITS,
            format_args!("AWS would refuse {what}, which stalls the whole Ingress group"),
            help,
        );
    }
}

/// Whether a check finds a fault. It keeps and formats nothing.
pub(super) fn is_faulty(check: &dyn Fn(&mut Faults)) -> bool {
    let mut findings = Findings::keeping(0);
    check(&mut Faults::new(&Path::ROOT, false, &mut findings));
    findings.rejects()
}
