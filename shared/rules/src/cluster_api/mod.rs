//! Cluster API: KubeadmControlPlane.
