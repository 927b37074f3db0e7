//! What `cluster_api` offered before each of its policies was one type.

use super::rule_with_id;
use crate::cluster_api::{Options, Release, defaults, scale, validation};
use crate::{Findings, Lookups, Patch, Request, Severity};

/// The object with its defaults, if it is a KubeadmControlPlane being written and lacks any.
#[deprecated = "use `KubeadmControlPlaneDefaults`"]
pub fn apply_defaults<'a>(request: &Request<'a>, release: Release) -> Option<Patch<'a>> {
    defaults::defaulted_object(request, release)
}

/// Judges a CREATE or UPDATE of a KubeadmControlPlane. Any other request passes.
#[deprecated = "use `KubeadmControlPlane`"]
pub fn validate(request: &Request, options: &Options, findings: &mut Findings) {
    validation::check_write(request, options, findings);
}

/// Judges the scaling of a KubeadmControlPlane. Any other request passes.
#[deprecated = "use `KubeadmControlPlane`"]
pub fn validate_scale(
    request: &Request,
    release: Release,
    on_missing: Severity,
    lookups: &mut Lookups,
    findings: &mut Findings,
) {
    scale::check_scale(request, release, on_missing, lookups, findings);
}

/// The rules about a KubeadmControlPlane.
pub mod rules {
    crate::deprecated::released_rules! {
        CONTROL_PLANE of crate::cluster_api::KubeadmControlPlane:
        REPLICAS = "kubeadm/replicas",
        INFRASTRUCTURE_REF = "kubeadm/infrastructure-ref",
        VERSION = "kubeadm/version",
        ROLLOUT_STRATEGY = "kubeadm/rollout-strategy",
        IMAGE_TAG = "kubeadm/image-tag",
        ETCD_MODE = "kubeadm/etcd-mode",
        FILES = "kubeadm/files",
        USERS = "kubeadm/users",
        IGNITION_FORMAT = "kubeadm/ignition-format",
        IGNITION_SUPPORT = "kubeadm/ignition-support",
        BOOTSTRAP_TOKEN = "kubeadm/bootstrap-token",
        DURATION = "kubeadm/duration",
        MACHINE_METADATA = "kubeadm/machine-metadata",
        TAINTS = "kubeadm/taints",
        CERTIFICATE_VALIDITY = "kubeadm/certificate-validity",
        MACHINE_NAMING = "kubeadm/machine-naming",
        DISK_LAYOUT = "kubeadm/disk-layout",
        DISCOVERY_USER = "kubeadm/discovery-user",
        HEALTH_CHECK_TIMEOUT = "kubeadm/health-check-timeout",
        VERSION_SKEW = "kubeadm/version-skew",
        COREDNS_MIGRATION = "kubeadm/coredns-migration",
        FROZEN_FIELD = "kubeadm/frozen-field",
        SCALE_TARGET = "kubeadm/scale-target",
        API_VERSION = "kubeadm/api-version",
        RELEASE = "kubeadm/release",
    }
}
