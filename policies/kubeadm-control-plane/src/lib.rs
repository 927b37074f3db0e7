//! Rejects a KubeadmControlPlane that Cluster API's own webhook would reject.

tidegate_guest::export!(tidegate_rules::cluster_api::KubeadmControlPlane, "kubeadm-control-plane");
