//! What makes a webhook a danger to a starting cluster.

use std::fmt;

use super::configuration::{Configuration, Scope};
use super::profile::{Model, Profile};
use super::table::LEASES;
use super::webhook::{Hit, Webhook};
use super::{
    CRITICAL_TIMEOUT, FAILS_CLOSED, LEASE_TIMEOUT, MALFORMED_SELECTOR, REMEDIATION_MARK, WARNING_ANNOTATION,
};
use crate::{Findings, Path, Severity};

/// Half of the 30 seconds after which clients give up on a request.
pub(super) const MAX_TIMEOUT: i64 = 15;
/// Leader election gives up on a renewal after 5 seconds.
pub(super) const MAX_LEASE_TIMEOUT: i64 = 3;
const MAX_NAMED_RESOURCES: usize = 5;

pub(super) enum Fault {
    FailsClosed { on: Resources, selectors_help: bool },
    SlowOnCritical(Resources),
    SlowOnLeases,
    MalformedSelector { field: &'static str, fault: String },
}

/// The distinct resources of some hits, in table order.
#[derive(Clone)]
pub(super) struct Resources(Vec<&'static str>);

impl Resources {
    fn of(hits: &[Hit]) -> Self {
        let mut distinct = Vec::new();
        for resource in hits.iter().flat_map(|hit| &hit.resources) {
            if distinct.len() <= MAX_NAMED_RESOURCES && !distinct.contains(resource) {
                distinct.push(*resource);
            }
        }
        Self(distinct)
    }
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.split_at_checked(MAX_NAMED_RESOURCES) {
            Some((named, [_, ..])) => write!(f, "{} and more", named.join(", ")),
            _ => f.write_str(&self.0.join(", ")),
        }
    }
}

/// Whether some hit is on a row where no selector is consulted.
pub(super) fn any_is_unavoidable(hits: &[Hit]) -> bool {
    hits.iter().any(|hit| hit.place.namespace.is_none() && hit.place.object.is_none())
}

pub(super) fn faults(webhook: &Webhook, model: &Model) -> Vec<Fault> {
    let exceeds = |limit| model.profile != Profile::Gardener112 && webhook.timeout > limit;
    if webhook.rules.is_empty() || !(webhook.fails_closed() || exceeds(MAX_LEASE_TIMEOUT)) {
        return Vec::new();
    }
    let mut faults: Vec<_> = webhook
        .malformed_selectors()
        .map(|(field, fault)| Fault::MalformedSelector { field, fault })
        .collect();
    if !faults.is_empty() {
        return faults;
    }
    if webhook.fails_closed() || exceeds(MAX_TIMEOUT) {
        let hits = webhook.hits(model.critical_table(), model);
        if !hits.is_empty() && webhook.fails_closed() {
            faults.push(Fault::FailsClosed {
                on: Resources::of(&hits),
                selectors_help: !any_is_unavoidable(&hits),
            });
        }
        if !hits.is_empty() && exceeds(MAX_TIMEOUT) {
            faults.push(Fault::SlowOnCritical(Resources::of(&hits)));
        }
    }
    if exceeds(MAX_LEASE_TIMEOUT) && !webhook.hits(LEASES, model).is_empty() {
        faults.push(Fault::SlowOnLeases);
    }
    faults
}

/// Reports every fault of every webhook. An update may keep the faults that are already stored.
pub fn check_webhooks(configuration: &Configuration, scope: &Scope, findings: &mut Findings) {
    if configuration.is_trusted(&scope.model) || !configuration.is_readable(findings) {
        return;
    }
    for (at, webhook) in configuration.webhooks() {
        let faults = faults(&webhook, &scope.model);
        if !faults.is_empty() {
            let severity =
                if configuration.already_had(&webhook) { Severity::Warning } else { Severity::Error };
            report(&faults, &webhook, &at, severity, findings);
        }
    }
    if configuration.is_marked_remediated(&scope.model) {
        findings
            .risky(
                &REMEDIATION_MARK,
                &Path::new("metadata.annotations").key(WARNING_ANNOTATION),
                "Gardener will refuse to hibernate this cluster",
            )
            .help("fix the webhooks at their source, then remove the annotation");
    }
}

pub(super) fn report(
    faults: &[Fault],
    webhook: &Webhook,
    at: &Path,
    severity: Severity,
    findings: &mut Findings,
) {
    let Webhook { name, timeout, .. } = webhook;
    let caveat = if webhook.loses_match_labels {
        " (Kubewarden drops `namespaceSelector.matchLabels`, so write them as `matchExpressions`)"
    } else {
        ""
    };
    for fault in faults {
        let mut say = |rule, field, what: fmt::Arguments, fix: fmt::Arguments| {
            findings
                .forbidden(rule, &at.field(field), format_args!("webhook `{name}` {what}"))
                .severity(severity)
                .help(format_args!("{fix}{caveat}"));
        };
        match fault {
            Fault::FailsClosed { on, selectors_help } => say(
                &FAILS_CLOSED,
                "failurePolicy",
                format_args!("fails closed on {on}, so a cluster cannot start while its server is down"),
                format_args!(
                    "set `failurePolicy: Ignore`, or {}",
                    if *selectors_help {
                        "leave the system namespaces out in `namespaceSelector`"
                    } else {
                        "narrow its rules"
                    }
                ),
            ),
            Fault::SlowOnCritical(on) => say(
                &CRITICAL_TIMEOUT,
                "timeoutSeconds",
                format_args!(
                    "waits {timeout} seconds on {on}, so their writers time out while its server is down"
                ),
                format_args!("lower it to {MAX_TIMEOUT} or less"),
            ),
            Fault::SlowOnLeases => say(
                &LEASE_TIMEOUT,
                "timeoutSeconds",
                format_args!(
                    "waits {timeout} seconds on leases, so leader election fails while its server is down"
                ),
                format_args!(
                    "lower it to {MAX_LEASE_TIMEOUT} or less, or leave the system namespaces out in `namespaceSelector`"
                ),
            ),
            Fault::MalformedSelector { field, fault } => say(
                &MALFORMED_SELECTOR,
                field,
                format_args!("has a malformed selector, so it may match anything ({fault})"),
                format_args!("correct the selector"),
            ),
        }
    }
}
