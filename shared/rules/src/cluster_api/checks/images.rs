//! The image tags of CoreDNS and etcd.

use crate::Findings;
use crate::cluster_api::model::{ControlPlane, Field};
use crate::cluster_api::version::Version;
use crate::cluster_api::{Release, rules};

pub(super) fn check_tags(control_plane: &ControlPlane, findings: &mut Findings) {
    let dns = control_plane.dns_tag();
    if let Some(tag) = well_formed_tag(&dns, findings)
        && version_in_tag(tag, control_plane.release()).is_none()
    {
        findings
            .invalid(&rules::IMAGE_TAG, &dns.path, format_args!("`{tag}` is not a version of CoreDNS"))
            .help("use a tag such as `v1.11.3`");
    }
    well_formed_tag(&control_plane.cluster.at("etcd.local.imageTag"), findings);
}

/// A tag cannot hold `+`, so by custom `_` stands for it.
pub(super) fn version_in_tag(tag: &str, release: Release) -> Option<Version> {
    match release {
        Release::V1_14 => Version::tolerant(&tag.replace('_', "+")),
        Release::V1_2 => Version::pattern(tag),
    }
}

/// The tag, if there is one. A malformed one is reported instead.
fn well_formed_tag<'a>(field: &Field<'a, '_>, findings: &mut Findings) -> Option<&'a str> {
    let tag = field.json().non_empty()?;
    if tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return Some(tag);
    }
    findings
        .invalid(&rules::IMAGE_TAG, &field.path, format_args!("`{tag}` is not an image tag"))
        .help("use only ASCII letters, digits, `-`, `_` and `.`");
    None
}
