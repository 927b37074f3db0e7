//! The checks, in the order in which their findings appear.
//!
//! A field that a release does not know reads as absent, so most checks need not ask which one applies.

mod bootstrap;
mod certificates;
mod coredns;
mod decoding;
mod etcd;
mod frozen;
mod ignition;
mod images;
mod kubernetes_version;
mod machines;
mod naming;
mod rollout;

pub(super) use rollout::check_replica_count;

use super::Options;
use super::model::ControlPlane;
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
