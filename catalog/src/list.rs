//! One line per policy.

use tidegate_rules::Definition;

pub(crate) static DEFINITIONS: &[Definition] = &[
    // Cluster API
    tidegate_kubeadm_control_plane_defaults::DEFINITION,
    tidegate_kubeadm_control_plane::DEFINITION,
    // OpenKruise
    tidegate_resource_distribution::DEFINITION,
    // Gardener
    tidegate_webhook_remediation::DEFINITION,
    tidegate_webhook_safety::DEFINITION,
    tidegate_shoot_hibernation::DEFINITION,
    // Argo Rollouts
    tidegate_rollout_ingress::DEFINITION,
    tidegate_rollout_ingress_preserve::DEFINITION,
    tidegate_alb_annotations::DEFINITION,
    // Knative Serving
    tidegate_knative_route_defaults::DEFINITION,
    tidegate_knative_route::DEFINITION,
    tidegate_knative_route_tls::DEFINITION,
];
