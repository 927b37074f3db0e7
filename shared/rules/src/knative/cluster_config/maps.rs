//! The ConfigMaps that Knative's webhook validates.

use super::data::{Data, Keys};
use super::{autoscaler, defaults, deployment, domain, features, gc, housekeeping, network, stray_keys};
use crate::{Findings, Json, Path};

/// What each name starts with.
pub(super) const PREFIX: &str = "config-";

pub(super) struct KnownMap {
    /// What follows the prefix.
    pub(super) name: &'static str,
    /// Every key that Knative reads. It is empty where the keys are the user's own, or are not checked.
    keys: &'static Keys,
    /// The checks that go beyond the form of each value.
    check_more: fn(&mut Data),
}

pub(super) const ALL: &[KnownMap] = &[
    KnownMap { name: "autoscaler", keys: autoscaler::KEYS, check_more: autoscaler::check },
    KnownMap { name: "certmanager", keys: housekeeping::CERT_MANAGER_KEYS, check_more: |_| () },
    KnownMap { name: "defaults", keys: defaults::KEYS, check_more: defaults::check },
    KnownMap { name: "deployment", keys: deployment::KEYS, check_more: |_| () },
    KnownMap { name: "domain", keys: &[], check_more: domain::check },
    KnownMap { name: "features", keys: features::KEYS, check_more: features::check },
    KnownMap { name: "gc", keys: gc::KEYS, check_more: gc::check },
    KnownMap { name: "leader-election", keys: housekeeping::ELECTION_KEYS, check_more: |_| () },
    KnownMap { name: "logging", keys: &[], check_more: housekeeping::check_log_levels },
    KnownMap { name: "network", keys: network::KEYS, check_more: network::check },
    KnownMap { name: "observability", keys: &[], check_more: |_| () },
];

/// The ConfigMap that has this name after the prefix.
pub(super) fn named(name: &str) -> Option<&'static KnownMap> {
    ALL.iter().find(|map| map.name == name)
}

impl KnownMap {
    /// Checks the entries of this ConfigMap, which are written at `at`.
    pub(super) fn check<'a>(
        &self,
        entries: impl Iterator<Item = (&'a str, Json<'a>)>,
        at: &Path,
        findings: &mut Findings,
    ) {
        let mut data = Data::read(entries, at, findings);
        data.check_forms(self.keys);
        (self.check_more)(&mut data);
        if !self.keys.is_empty() {
            stray_keys::check(&mut data, self.keys, ALL.iter().map(|map| (map.name, map.keys)));
        }
    }
}
