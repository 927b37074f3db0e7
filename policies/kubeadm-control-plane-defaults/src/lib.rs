//! Fills in the defaults of a KubeadmControlPlane, as Cluster API's own webhook does.

tidegate_guest::export!(
    tidegate_rules::cluster_api::KubeadmControlPlaneDefaults,
    "kubeadm-control-plane-defaults"
);
