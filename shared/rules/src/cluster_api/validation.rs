//! Which checks a request gets.

use super::defaults::with_defaults;
use super::model::{ControlPlane, Dialect};
use super::{GROUP, KIND, Options, checks, rules};
use crate::kube::split_api_version;
use crate::{Document, Findings, Path, Request};

/// Judges a CREATE or UPDATE of a KubeadmControlPlane. Any other request passes.
pub fn validate(request: &Request, options: &Options, findings: &mut Findings) {
    if !request.is_for(GROUP, KIND) {
        return;
    }
    let Some(write) = request.write(findings) else { return };
    let Some(dialect) = Dialect::of(request.kind.version, options.release) else {
        return findings
            .not_checked(
                &rules::API_VERSION,
                &Path::new("apiVersion"),
                "the rules know only v1beta1 and v1beta2",
            )
            .help("write the object in one of them");
    };
    if dialect.release() != options.release {
        findings
            .risky(
                &rules::RELEASE,
                &Path::new("apiVersion"),
                "release v1.2 has no v1beta2, so the v1.14 rules apply",
            )
            .help("set the policy's `release` to `v1.14`");
    }

    let new = ControlPlane::new(write.new, dialect, request.namespace());
    // The API server converts the stored object, but one from Git is in the version it was written in.
    let old = write.old.map(|old| {
        let (_, version) = split_api_version(old.get("apiVersion").text());
        ControlPlane::new(
            old,
            Dialect::of(version, dialect.release()).unwrap_or(dialect),
            request.namespace(),
        )
    });
    // A fault that is already stored must not stop finalizers from being removed.
    if old.is_some_and(|old| old.meta().is_being_deleted() && same_spec(&old, &new)) {
        return;
    }
    checks::check_object(&new, options, findings);
    if let Some(old) = old {
        checks::check_update(&old, &new, options, findings);
    }
}

fn same_spec<'a>(old: &ControlPlane<'a>, new: &ControlPlane<'a>) -> bool {
    let defaulted = |control_plane| serde_json::to_string(&with_defaults(control_plane));
    let (Ok(old), Ok(new)) = (defaulted(old), defaulted(new)) else { return false };
    let (Ok(old), Ok(new)) = (Document::parse(&old), Document::parse(&new)) else { return false };
    old.root().get("spec") == new.root().get("spec")
}
