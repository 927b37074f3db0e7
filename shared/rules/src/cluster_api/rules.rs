//! The rules about a KubeadmControlPlane.

use crate::rule::rules;

rules! {
    /// The rules of `kubeadm-control-plane`.
    CONTROL_PLANE:
    REPLICAS = "kubeadm/replicas", "There is at least one replica, and an odd number unless etcd is external. It holds for `scale` too.";
    INFRASTRUCTURE_REF = "kubeadm/infrastructure-ref", "The machine template is named by API group, kind and name. In v1.2 it is in the same namespace.";
    VERSION = "kubeadm/version", "The Kubernetes version is a semantic version.";
    ROLLOUT_STRATEGY = "kubeadm/rollout-strategy", "A rolling update surges by 1, or by 0 with at least 3 replicas.";
    IMAGE_TAG = "kubeadm/image-tag", "The CoreDNS and etcd image tags are well formed, and the CoreDNS tag is a version.";
    ETCD_MODE = "kubeadm/etcd-mode", "etcd is local or external, not both, and an update does not switch between them.";
    FILES = "kubeadm/files", "Each file has a path of its own and at most one source of content.";
    USERS = "kubeadm/users", "Each user has at most one source of a password.";
    IGNITION_FORMAT = "kubeadm/ignition-format", "Ignition settings come with `format: ignition`, and both need their feature gate.";
    IGNITION_SUPPORT = "kubeadm/ignition-support", "With `format: ignition`, nothing is set that only cloud-init can do.";
    BOOTSTRAP_TOKEN = "kubeadm/bootstrap-token", "Each bootstrap token has the form that kubeadm requires.";
    DURATION = "kubeadm/duration", "Each timeout and period of a v1beta1 object is a Go duration.";
    MACHINE_METADATA = "kubeadm/machine-metadata", "The labels and annotations for Machines are valid. Not in v1.2.";
    TAINTS = "kubeadm/taints", "Machine taints have their feature gate, and keys that are valid and not reserved. Not in v1.2.";
    CERTIFICATE_VALIDITY = "kubeadm/certificate-validity", "Certificates do not outlive their CA, and are not due for renewal as soon as they are issued. Not in v1.2.";
    MACHINE_NAMING = "kubeadm/machine-naming", "The naming template holds `{{ .random }}` and gives valid names. Not in v1.2.";
    DISK_LAYOUT = "kubeadm/disk-layout", "The partitions of a disk take at most 100 percent of it. Not in v1.2.";
    DISCOVERY_USER = "kubeadm/discovery-user", "The discovery kubeconfig does not have both `authProvider` and `exec`. Not in v1.2.";
    HEALTH_CHECK_TIMEOUT = "kubeadm/health-check-timeout", "Init and join wait equally long for a healthy control plane. Only in v1beta2.";
    VERSION_SKEW = "kubeadm/version-skew", "An update raises Kubernetes by at most one minor version.";
    COREDNS_MIGRATION = "kubeadm/coredns-migration", "An update moves CoreDNS only upwards, between versions whose Corefile Cluster API can migrate.";
    FROZEN_FIELD = "kubeadm/frozen-field", "An update changes no frozen field, and removes no block that must be kept.";
    SCALE_TARGET = "kubeadm/scale-target", "The control plane that is scaled to an even number exists. `onMissingReference` decides if it does not.";
    API_VERSION = "kubeadm/api-version", "Never rejects. Warns that an object in a version other than v1beta1 or v1beta2 is not checked.";
    RELEASE = "kubeadm/release", "Never rejects. Warns that a v1beta2 object gets the v1.14 rules in spite of `release: v1.2`.";
}
