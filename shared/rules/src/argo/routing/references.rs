//! The Ingresses that a Rollout names, and what can be said of those names without a cluster.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::argo::model::{CANARY_SUFFIX, Rollout, Router, RouterFields};
use crate::kube::names::MAX_SUBDOMAIN_BYTES;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A router names its Ingresses in exactly one of its two fields, with no empty entry.
    ///
    /// The fields are `stableIngress` and `stableIngresses` for nginx, and `ingress` and `ingresses` for
    /// ALB. The controller does not run a Rollout that sets both or neither, and it waits for ever for an
    /// Ingress with an empty name.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          nginx:
    /// -          stableIngress: public
    ///            stableIngresses: [public, internal]
    /// ```
    INGRESS_FIELDS = "argo/ingress-fields";

    /// Each nginx Ingress gives a legal canary name that the Rollout uses for nothing else.
    ///
    /// The controller copies each nginx Ingress to one named `<rollout>-<ingress>`, cut to 246 bytes, then
    /// `-canary`. If that name is illegal, or is shared with another Ingress of the Rollout, the weights
    /// cannot be set.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  metadata: {name: web}
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting:
    ///          nginx:
    /// -          stableIngresses: [public, web-public-canary]
    /// +          stableIngresses: [public]
    /// ```
    CANARY_NAME = "argo/canary-name";
}

/// How many of a router's Ingresses are looked up, or compared with other Rollouts'. It bounds memory,
/// since a canary name can be far longer than the entry that it comes from. A request runs out of
/// lookups long before this, and a finding then says so.
pub(super) const MAX_FOLLOWED: usize = 1024;

pub(super) struct References<'a> {
    pub(super) nginx: Referenced<'a>,
    pub(super) alb: Referenced<'a>,
}

/// One router's Ingresses, each once. There are none if the router's fields are misused.
#[derive(Default)]
pub(super) struct Referenced<'a> {
    in_order: Vec<(&'a str, Place)>,
    /// Where each name first appears.
    places: BTreeMap<&'a str, Place>,
}

/// The field of a router that names an Ingress.
#[derive(Clone, Copy)]
enum Place {
    Single(&'static RouterFields),
    InList(&'static RouterFields, usize),
}

impl Place {
    fn with_path(self, visit: impl FnOnce(&Path)) {
        match self {
            Self::Single(fields) => visit(&fields.at.field(fields.single)),
            Self::InList(fields, index) => visit(&fields.at.field(fields.list).index(index)),
        }
    }
}

impl<'a> Referenced<'a> {
    fn read(router: Router<'a>, findings: &mut Findings) -> Self {
        let RouterFields { at, single, list, .. } = router.fields;
        let mut referenced = Self::default();
        match (router.single, router.list) {
            ("", []) => findings
                .required(&INGRESS_FIELDS, at, "there is no Ingress to shift traffic on")
                .help(format_args!("set `{single}` or `{list}`")),
            ("", _) => referenced.add_list(router, findings),
            (name, []) => referenced.add(name, Place::Single(router.fields)),
            _ => findings
                .invalid(
                    &INGRESS_FIELDS,
                    at,
                    format_args!(
                        "both `{single}` and `{list}` are set, so the controller would not run the Rollout"
                    ),
                )
                .help("keep one of them"),
        }
        referenced
    }

    fn add_list(&mut self, router: Router<'a>, findings: &mut Findings) {
        for (index, name) in router.list.iter().enumerate() {
            let place = Place::InList(router.fields, index);
            if name.is_empty() {
                place.with_path(|at| {
                    findings
                        .required(
                            &INGRESS_FIELDS,
                            at,
                            "the name is empty, so the controller would wait for this Ingress for ever",
                        )
                        .help("name an Ingress, or remove the entry");
                });
            } else {
                self.add(name, place);
            }
        }
    }

    fn add(&mut self, name: &'a str, place: Place) {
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
            place.with_path(visit);
        }
    }

    /// Visits up to `limit` Ingresses, each with the path of the field that names it.
    pub(super) fn for_each(&self, limit: usize, visit: &mut dyn FnMut(&'a str, &Path)) {
        for (name, place) in self.in_order.iter().take(limit) {
            place.with_path(|at| visit(name, at));
        }
    }
}

impl<'a> References<'a> {
    pub(super) fn read(rollout: &'a Rollout, findings: &mut Findings) -> Self {
        Self {
            nginx: rollout.nginx().map(|router| Referenced::read(router, findings)).unwrap_or_default(),
            alb: rollout.alb().map(|router| Referenced::read(router, findings)).unwrap_or_default(),
        }
    }

    pub(super) fn check_canary_names(&self, rollout: &Rollout, findings: &mut Findings) {
        // Keyed by the part that differs, since whole canary names could outgrow the request many times.
        let mut first_with_stem = BTreeMap::new();
        self.nginx.for_each(usize::MAX, &mut |ingress, at| {
            let canary = rollout.canary_name(ingress);
            let stem = rollout.kept_in_canary_name(ingress);
            // Two canary names can be equal only if they are long enough to be cut.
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
