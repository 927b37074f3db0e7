//! One line per policy.

use tidegate_rules::Definition;

pub(crate) static DEFINITIONS: &[Definition] = &[
    // Cluster API
    tidegate_kubeadm_control_plane_defaults::DEFINITION,
    tidegate_kubeadm_control_plane::DEFINITION,
];
