//! Where a container mounts the Pod's volumes.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::check_descending;
use super::model::{Container, Volume};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// Each mount names one of the Pod's volumes, and has a path of its own.
    ///
    /// The name is the volume's, not that of the ConfigMap or Secret behind it. A `subPath` is relative and has
    /// no `..`. The API server refuses the Pods otherwise.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: web:1.4
    /// -          volumeMounts: [{name: web-settings, mountPath: /etc/web}]
    /// +          volumeMounts: [{name: settings, mountPath: /etc/web}]
    ///        volumes:
    ///          - {name: settings, configMap: {name: web-settings}}
    /// ```
    MOUNT = "pod/mount";
}

/// `volumes` is `None` if they cannot all be read.
pub(super) fn check(
    container: &Container,
    volumes: Option<&BTreeMap<&str, &Volume>>,
    at: &Path,
    findings: &mut Findings,
) {
    let at = at.field("volumeMounts");
    let mut taken = BTreeSet::new();
    for (index, mount) in container.mounts().iter().enumerate() {
        let (name, path, at) = (mount.name.as_str(), mount.mount_path.as_str(), at.index(index));
        if name.is_empty() {
            findings.required(&MOUNT, &at.field("name"), "no volume is named").help("name one of `volumes`");
        } else if volumes.is_some_and(|volumes| !volumes.contains_key(name)) {
            findings
                .not_found(&MOUNT, &at.field("name"), format_args!("the Pod has no volume `{name}`"))
                .help("name one of `volumes`, or add it there");
        }
        if path.is_empty() {
            findings.required(&MOUNT, &at.field("mountPath"), "there is no path").help("set `mountPath`");
        } else if !taken.insert(path) {
            findings
                .duplicate(&MOUNT, &at.field("mountPath"), format_args!("another mount is at `{path}`"))
                .help("mount it elsewhere, or join the sources in a `projected` volume");
        }
        for (field, sub_path) in [("subPath", &mount.sub_path), ("subPathExpr", &mount.sub_path_expr)] {
            check_descending(&MOUNT, sub_path.as_deref().unwrap_or_default(), &at.field(field), findings);
        }
    }
}
