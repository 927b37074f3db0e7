//! The checks, in the order in which their findings appear.
//!
//! A field that a release does not know reads as absent, so most checks need not ask which one applies.

pub(super) mod bootstrap;
pub(super) mod certificates;
pub(super) mod coredns;
pub(super) mod decoding;
pub(super) mod etcd;
pub(super) mod frozen;
pub(super) mod ignition;
pub(super) mod images;
pub(super) mod kubernetes_version;
pub(super) mod machines;
pub(super) mod naming;
pub(super) mod rollout;

use super::model::ControlPlane;
use super::options::Options;
use crate::Findings;

/// What must hold of any object that is written.
pub(super) fn check_object(new: &ControlPlane, options: &Options, findings: &mut Findings) {
    decoding::check(new, findings);
    rollout::check_replicas(new, findings);
    rollout::check_strategy(new, findings);
    kubernetes_version::check(new, findings);
    machines::check_infrastructure_ref(new, findings);
    machines::check_metadata(new, findings);
    machines::check_taints(new, options.gates, findings);
    naming::check(new, findings);
    images::check_tags(new, findings);
    etcd::check_single_mode(new, findings);
    certificates::check_validity(new, findings);
    bootstrap::check(&new.config, findings);
    ignition::check(new, options.gates, findings);
}

/// What must hold of a change.
pub(super) fn check_update(
    old: &ControlPlane,
    new: &ControlPlane,
    options: &Options,
    findings: &mut Findings,
) {
    kubernetes_version::check_upgrade(old, new, findings);
    etcd::check_same_mode(old, new, findings);
    coredns::check_migration(old, new, &options.extra_coredns_versions, findings);
    frozen::check(old, new, findings);
}
