//! The Ingresses that a Rollout names, and what can be said of those names without a cluster.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{CANARY_NAME, INGRESS_FIELDS};
use crate::argo::rollout::{CANARY_SUFFIX, Rollout, Router, RouterFields};
use crate::kube::names::MAX_SUBDOMAIN_BYTES;
use crate::{Findings, Path};

/// How many of a router's Ingresses are looked up or given to rivals as canary names, which can be
/// far longer than their entries. It is well beyond the lookups of one request, whose end is reported.
pub(super) const MAX_FOLLOWED: usize = 1024;

pub(super) struct References<'a> {
    pub(super) nginx: Referenced<'a>,
    pub(super) alb: Referenced<'a>,
}

/// One router's Ingresses, each once. There are none if the router's fields are misused.
pub(super) struct Referenced<'a> {
    router: &'static Path<'static>,
    field: &'static str,
    in_order: Vec<(&'a str, Option<usize>)>,
    /// Where each name first appears in the list. `None` is the single field.
    places: BTreeMap<&'a str, Option<usize>>,
}

impl<'a> Referenced<'a> {
    fn read(router: Router<'a>, findings: &mut Findings) -> Self {
        let RouterFields { at, single, list, .. } = router.fields;
        let mut referenced = Self { router: at, field: list, in_order: Vec::new(), places: BTreeMap::new() };
        match (router.single(), router.list().is_empty()) {
            _ if !router.is_set() => {}
            (Some(name), true) => {
                referenced.field = single;
                referenced.add(name, None);
            }
            (None, false) => referenced.add_list(router, findings),
            (Some(_), false) => findings
                .invalid(
                    &INGRESS_FIELDS,
                    at,
                    format_args!(
                        "both `{single}` and `{list}` are set, so the controller would not run the Rollout"
                    ),
                )
                .help("keep one of them"),
            (None, true) => findings
                .required(&INGRESS_FIELDS, at, "there is no Ingress to shift traffic on")
                .help(format_args!("set `{single}` or `{list}`")),
        }
        referenced
    }

    fn add_list(&mut self, router: Router<'a>, findings: &mut Findings) {
        for (index, entry) in router.list().items().enumerate() {
            match entry.non_empty() {
                Some(name) => self.add(name, Some(index)),
                None => findings
                    .required(
                        &INGRESS_FIELDS,
                        &self.router.field(self.field).index(index),
                        "the name is empty, so the controller would wait for this Ingress for ever",
                    )
                    .help("name an Ingress, or remove the entry"),
            }
        }
    }

    fn add(&mut self, name: &'a str, place: Option<usize>) {
        if let Entry::Vacant(vacant) = self.places.entry(name) {
            vacant.insert(place);
            self.in_order.push((name, place));
        }
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.in_order.iter().map(|(name, _)| *name)
    }

    /// Hands over the path of the field that names this Ingress, if one does.
    pub(super) fn at(&self, name: &str, visit: &mut dyn FnMut(&Path)) {
        if let Some(place) = self.places.get(name) {
            self.at_place(*place, visit);
        }
    }

    /// Visits up to `limit` Ingresses, each with the path of the field that names it.
    pub(super) fn for_each(&self, limit: usize, visit: &mut dyn FnMut(&'a str, &Path)) {
        for (name, place) in self.in_order.iter().take(limit) {
            self.at_place(*place, &mut |at| visit(name, at));
        }
    }

    fn at_place(&self, place: Option<usize>, visit: &mut dyn FnMut(&Path)) {
        let field = self.router.field(self.field);
        visit(&place.map_or(field, |index| field.index(index)));
    }
}

impl<'a> References<'a> {
    pub(super) fn read(rollout: &Rollout<'a>, findings: &mut Findings) -> Self {
        Self {
            nginx: Referenced::read(rollout.nginx, findings),
            alb: Referenced::read(rollout.alb, findings),
        }
    }

    pub(super) fn check_canary_names(&self, rollout: &Rollout, findings: &mut Findings) {
        // Keyed by the part that differs, since whole canary names could outgrow the request many times.
        let mut first_with_stem = BTreeMap::new();
        self.nginx.for_each(usize::MAX, &mut |ingress, at| {
            let canary = rollout.canary_name(ingress);
            let stem = rollout.kept_in_canary_name(ingress);
            // Only names that reach the cut can meet.
            let reaches_cut = stem.len() < ingress.len() || canary.len() == MAX_SUBDOMAIN_BYTES;
            let first = if reaches_cut { *first_with_stem.entry(stem).or_insert(ingress) } else { ingress };
            let subject = format_args!("the canary of Ingress `{ingress}` would be named `{canary}`");
            if first != ingress {
                findings
                    .duplicate(
                        &CANARY_NAME,
                        at,
                        format_args!("{subject}, and overwrite the canary of `{first}`"),
                    )
                    .help("shorten the names, so that they differ before the cut at 246 bytes");
            } else if self.nginx.contains(&canary) || self.alb.contains(&canary) {
                findings
                    .duplicate(
                        &CANARY_NAME,
                        at,
                        format_args!("{subject}, which this Rollout uses as an Ingress of its own"),
                    )
                    .help("rename that Ingress, or stop referring to it");
            } else if canary.strip_suffix(CANARY_SUFFIX).is_some_and(|stem| stem.ends_with('.')) {
                findings
                    .invalid(
                        &CANARY_NAME,
                        at,
                        format_args!("{subject}, which the API server refuses for its `.-`"),
                    )
                    .help("shorten the name of the Rollout or of the Ingress");
            }
        });
    }
}
