//! What Knative requires of volumes and mounts, beyond Kubernetes' own rules.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::VolumeMount;

use crate::collect::InsertAll;
use crate::kube::pod::{Container, Pod, Volume};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// Each volume is mounted, and has a source that Knative supports.
    ///
    /// Knative drops a source such as `nfs` or `downwardAPI`, and then refuses the volume. The first fits in a
    /// claim, and the second in a `projected` volume. An `emptyDir` is on disk or in `Memory`.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    /// +          volumeMounts: [{name: settings, mountPath: /etc/web}]
    ///        volumes:
    ///          - {name: settings, configMap: {name: web}}
    /// ```
    VOLUME = "knative/volume";

    /// Each mount has an absolute path of its own, and is read-only where its volume is.
    ///
    /// Knative keeps `/`, `/dev` and `/dev/log` for the runtime, and lets no mount propagate to the host. It makes
    /// the mounts of ConfigMaps and Secrets read-only by itself, except in init containers.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - image: web:1.4
    /// -          volumeMounts: [{name: settings, mountPath: config}]
    /// +          volumeMounts: [{name: settings, mountPath: /app/config}]
    ///        volumes:
    ///          - {name: settings, configMap: {name: web}}
    /// ```
    MOUNT = "knative/mount";
}

/// Knative's CRDs prune every other source.
pub(super) const SOURCES: &[&str] = &[
    "configMap",
    "csi",
    "emptyDir",
    "ephemeral",
    "hostPath",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

pub(super) fn check(pod: &Pod, at: &Path, findings: &mut Findings) {
    const NO_SOURCE: &str = "it has no source that Knative supports";
    let at = at.field("volumes");
    let mounted = mounted_volumes(pod);
    for volume in &pod.volumes {
        let (name, at) = (volume.spec.name, &at.index(volume.index));
        if !name.is_empty() && mounted.as_ref().is_some_and(|mounted| !mounted.contains(name)) {
            findings
                .invalid(&VOLUME, at, format_args!("no container mounts the volume `{name}`"))
                .help("add it to a container's `volumeMounts`, or remove it");
        }
        if volume.sources(SOURCES).next().is_none() {
            findings
                .required(&VOLUME, at, NO_SOURCE)
                .help("use `configMap`, `secret`, `projected` or `emptyDir`, or a claim if its flag is on");
        }
        let medium = volume.spec.empty_dir.as_ref().and_then(|directory| directory.medium.as_deref());
        if let Some(medium) = medium.filter(|medium| !matches!(*medium, "" | "Memory")) {
            findings
                .invalid(
                    &VOLUME,
                    &at.field("emptyDir.medium"),
                    format_args!("Knative does not support `{medium}`"),
                )
                .help("write `Memory`, or remove the field");
        }
        for index in volume.empty_projections() {
            findings
                .required(&VOLUME, &at.field("projected.sources").index(index), NO_SOURCE)
                .help("use `configMap`, `secret`, `downwardAPI` or `serviceAccountToken`");
        }
    }
}

/// Returns `None` if some mounts cannot be read; a finding already says so.
fn mounted_volumes<'p>(pod: &'p Pod) -> Option<BTreeSet<&'p str>> {
    let are_readable = pod.has_all_containers && !pod.all_containers().any(Container::has_unreadable_mounts);
    are_readable.then(|| {
        pod.all_containers().flat_map(Container::mounts).map(|mount| mount.name.as_str()).insert_all()
    })
}

pub(super) fn check_mounts(
    container: &Container,
    volumes: &BTreeMap<&str, &Volume>,
    at: &Path,
    findings: &mut Findings,
) {
    let at = at.field("volumeMounts");
    let (mut written, mut taken) = (BTreeSet::new(), BTreeSet::new());
    for (index, mount) in container.mounts().iter().enumerate() {
        let (path, at) = (mount.mount_path.as_str(), &at.index(index));
        // The Pod rules report a path that is empty, or is written twice.
        if !path.is_empty() && written.insert(path) {
            check_path(path, &mut taken, &at.field("mountPath"), findings);
        }
        if let Some(volume) = volumes.get(mount.name.as_str()) {
            check_read_only(mount, volume, container.is_init, at, findings);
        }
        if let Some(mode) =
            mount.mount_propagation.as_deref().filter(|mode| !matches!(*mode, "None" | "HostToContainer"))
        {
            findings
                .invalid(
                    &MOUNT,
                    &at.field("mountPropagation"),
                    format_args!("Knative does not support `{mode}`"),
                )
                .help("write `None` or `HostToContainer`");
        }
    }
}

fn check_path(path: &str, taken: &mut BTreeSet<String>, at: &Path, findings: &mut Findings) {
    if !path.starts_with('/') {
        findings.invalid(&MOUNT, at, format_args!("`{path}` is relative")).help("start it with `/`");
        return;
    }
    let cleaned = cleaned(path);
    if matches!(cleaned.as_str(), "/" | "/dev" | "/dev/log") {
        findings.forbidden(&MOUNT, at, format_args!("`{cleaned}` is reserved")).help("mount it elsewhere");
    } else if !taken.insert(cleaned) {
        findings
            .duplicate(&MOUNT, at, format_args!("`{path}` is another spelling of an earlier mount's path"))
            .help("mount it elsewhere");
    }
}

/// An absolute path as Go's `path.Clean` writes it.
fn cleaned(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

fn check_read_only(mount: &VolumeMount, volume: &Volume, is_init: bool, at: &Path, findings: &mut Findings) {
    let is_read_only = match &volume.spec.persistent_volume_claim {
        Some(claim) => claim.read_only,
        None => is_init && volume.spec.empty_dir.is_none() && volume.spec.ephemeral.is_none(),
    };
    if is_read_only && mount.read_only != Some(true) {
        findings
            .required(
                &MOUNT,
                &at.field("readOnly"),
                format_args!("the volume `{}` cannot be written to", mount.name),
            )
            .help("set `readOnly: true` on the mount");
    }
}
