//! Weakens a webhook just enough that a cluster can start without it.

use std::collections::BTreeSet;

use super::faults::{self, MAX_LEASE_TIMEOUT, MAX_TIMEOUT};
use super::profile::{LabelSet, Model};
use super::table::LEASES;
use super::webhook::Webhook;
use crate::json::Edited;
use crate::{Patch, Path};

/// Labels to keep a selector off, sorted by key and then value.
type Exclusions<'m> = BTreeSet<(&'m str, &'m str)>;

/// The changes that make one webhook safe.
#[derive(Default, PartialEq)]
pub(super) struct Repair<'m> {
    pub(super) timeout: Option<i64>,
    fails_open: bool,
    objects: Exclusions<'m>,
    namespaces: Exclusions<'m>,
}

impl<'m> Repair<'m> {
    /// Gardener's remediator runs again and again, and its second round sees the new selectors. It
    /// settles there, because only the timeout can still change.
    pub(super) fn of(webhook: &Webhook<'m>, model: &'m Model) -> Self {
        let mut repair = Self::default();
        if webhook.fails_closed() {
            let hits = webhook.hits(model.critical_table(), model);
            repair.fails_open = faults::any_is_unavoidable(&hits);
            for hit in &hits {
                repair.objects.extend(hit.place.object.into_iter().flat_map(LabelSet::certain_labels));
                repair.namespaces.extend(hit.place.namespace.into_iter().flat_map(LabelSet::certain_labels));
            }
        }
        let hits_leases = |webhook: &Webhook| !webhook.hits(LEASES, model).is_empty();
        if webhook.timeout > MAX_TIMEOUT {
            repair.timeout =
                Some(if hits_leases(&repair.narrowed(webhook)) { MAX_LEASE_TIMEOUT } else { MAX_TIMEOUT });
        } else if webhook.timeout > MAX_LEASE_TIMEOUT && hits_leases(webhook) {
            repair.timeout = Some(MAX_LEASE_TIMEOUT);
        }
        repair
    }

    fn narrowed(&self, webhook: &Webhook<'m>) -> Webhook<'m> {
        let mut narrowed = webhook.clone();
        for (selector, exclusions) in [
            (&mut narrowed.object_selector, &self.objects),
            (&mut narrowed.namespace_selector, &self.namespaces),
        ] {
            exclusions.iter().for_each(|(key, value)| selector.exclude(key, value));
        }
        narrowed
    }

    /// Edits the webhook at `at`, and tells `changed` each field and what became of it.
    pub(super) fn apply(
        &self,
        at: &Path,
        patch: &mut Patch,
        changed: &mut dyn FnMut(&Path, std::fmt::Arguments),
    ) {
        if let Some(timeout) = self.timeout {
            let at = at.field("timeoutSeconds");
            patch.set(&at, timeout);
            changed(&at, format_args!("now times out after {timeout} seconds"));
        }
        if self.fails_open {
            let at = at.field("failurePolicy");
            patch.set(&at, "Ignore");
            changed(&at, format_args!("now fails open"));
        }
        for (field, exclusions) in
            [("objectSelector", &self.objects), ("namespaceSelector", &self.namespaces)]
        {
            let at = at.field(field);
            if !exclusions.is_empty()
                && let Some(expressions) = patch.list(&at.field("matchExpressions"))
            {
                expressions.extend(exclusions.iter().map(|(key, value)| not_in(key, value)));
                changed(&at, format_args!("now leaves out what the cluster needs to start"));
            }
        }
    }
}

fn not_in<'a>(key: &str, value: &str) -> Edited<'a> {
    let values = Edited::List(vec![value.to_owned().into()]);
    Edited::object([("key", key.to_owned().into()), ("operator", "NotIn".into()), ("values", values)])
}
