//! Changes of CoreDNS's version. Cluster API rewrites the Corefile, and can do so only upwards.

use super::images::version_in_tag;
use crate::Findings;
use crate::cluster_api::Release;
use crate::cluster_api::model::ControlPlane;
use crate::cluster_api::version::Version;
use crate::rule::rules;

rules! {
    /// An update moves CoreDNS only upwards, between versions whose Corefile Cluster API can migrate.
    ///
    /// Cluster API rewrites the Corefile, which configures CoreDNS, for the new version. It can do that
    /// only for an upgrade between versions that it knows. If your release of Cluster API knows later
    /// versions than this policy does, list them in `extraCoreDNSVersions`.
    ///
    /// ```diff
    ///  kind: KubeadmControlPlane
    ///  spec:
    ///    kubeadmConfigSpec:
    ///      clusterConfiguration:
    /// -      dns: {imageTag: v1.11.1}
    /// +      dns: {imageTag: v1.12.0}
    ///  --- # stored
    ///  spec:
    ///    kubeadmConfigSpec:
    ///      clusterConfiguration:
    ///        dns: {imageTag: v1.11.3}
    /// ```
    COREDNS_MIGRATION = "kubeadm/coredns-migration";
}

/// With this annotation, v1.14 leaves CoreDNS alone.
const SKIP_ANNOTATION: &str = "controlplane.cluster.x-k8s.io/skip-coredns";
const NEWEST_IN_V1_2: Version = Version::new(1, 9, 2);

pub(super) fn check_migration(
    old: &ControlPlane,
    new: &ControlPlane,
    extra: &[Version],
    findings: &mut Findings,
) {
    let (release, field) = (new.release(), new.dns_tag());
    let (Some(old_tag), Some(new_tag)) = (old.dns_tag().json().non_empty(), field.json().non_empty()) else {
        return;
    };
    // A new tag that is no version has been reported already.
    let Some(to) = version_in_tag(new_tag, release) else { return };
    let Some(from) = version_in_tag(old_tag, release) else {
        return findings
            .forbidden(
                &COREDNS_MIGRATION,
                &field.path,
                format_args!("the stored tag `{old_tag}` is not a version to migrate from"),
            )
            .help("remove the tag in one update, and set the new one in the next");
    };
    if from == to || (release == Release::V1_14 && new.meta().annotation(SKIP_ANNOTATION).is_some()) {
        return;
    }
    let is_unknown = |version: &Version| !is_known(*version, release) && !extra.contains(version);
    if to < from {
        findings
            .forbidden(
                &COREDNS_MIGRATION,
                &field.path,
                format_args!("CoreDNS cannot go down from {from} to {to}"),
            )
            .help("keep the version, or choose a later one");
    } else if let Some(unknown) = [from, to].into_iter().find(is_unknown) {
        findings
            .forbidden(
                &COREDNS_MIGRATION,
                &field.path,
                format_args!("no migration from {from} to {to}, as CoreDNS {unknown} is not known"),
            )
            .help(
                "choose a known version, or list it in `extraCoreDNSVersions` if your Cluster API knows it",
            );
    }
}

/// The versions in corefile-migration v1.0.34, which Cluster API v1.14.0 uses.
fn is_known(version: Version, release: Release) -> bool {
    let patches: &[u64] = match version.minor {
        1 => &[3, 4],
        2 => &[0, 1, 2, 3, 4, 5, 6],
        3 | 7 | 10 => &[0, 1],
        4 => &[0],
        5 | 13 => &[0, 1, 2],
        6 => &[0, 1, 2, 3, 4, 5, 6, 7, 9],
        8 => &[0, 3, 4, 5, 6, 7],
        9 | 12 => &[0, 1, 2, 3, 4],
        11 => &[0, 1, 3, 4],
        14 => &[0, 1, 2, 3, 4, 6],
        _ => &[],
    };
    version.major == 1
        && patches.contains(&version.patch)
        && (release == Release::V1_14 || version <= NEWEST_IN_V1_2)
}
