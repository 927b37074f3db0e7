//! The Pod's volumes and their sources.

use std::collections::BTreeSet;

use super::fields::{PULL_POLICIES, check_choice, check_descending, check_one_of};
use super::model::{File, Files, Pod, Projection, Volume, VolumeSpec};
use super::resources;
use crate::kube::names::{DNS_LABEL_HELP, is_dns_label};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// Each volume has a DNS label of its own as its name.
    ///
    /// A ConfigMap or Secret may have dots in its name, but the volume that holds it may not.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        volumes:
    /// -        - {name: nginx.conf, configMap: {name: nginx.conf}}
    /// +        - {name: nginx-conf, configMap: {name: nginx.conf}}
    /// ```
    VOLUME_NAME = "pod/volume-name";

    /// Each volume has one source, which says what to mount.
    ///
    /// A ConfigMap is named by `name`, a Secret by `secretName` and a claim by `claimName`. A source that
    /// Kubernetes does not know is a warning, because it then mounts an empty directory.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        volumes:
    /// -        - {name: keys, secret: {name: web-keys}}
    /// +        - {name: keys, secret: {secretName: web-keys}}
    /// ```
    VOLUME_SOURCE = "pod/volume-source";

    /// The files of a volume have a source, a path within the volume, and a mode of at most 0777.
    ///
    /// A mode without its leading zero is decimal, so `644` is out of range. The same mode in decimal is 420.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        volumes:
    /// -        - {name: settings, configMap: {name: web, defaultMode: 644}}
    /// +        - {name: settings, configMap: {name: web, defaultMode: 420}}
    /// ```
    VOLUME_FILES = "pod/volume-files";
}

#[rustfmt::skip]
pub(super) const SOURCES: &[&str] = &[
    "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "configMap", "csi", "downwardAPI",
    "emptyDir", "ephemeral", "fc", "flexVolume", "flocker", "gcePersistentDisk", "gitRepo", "glusterfs",
    "hostPath", "image", "iscsi", "nfs", "persistentVolumeClaim", "photonPersistentDisk", "portworxVolume",
    "projected", "quobyte", "rbd", "scaleIO", "secret", "storageos", "vsphereVolume",
];

const HOST_PATH_TYPES: &[&str] =
    &["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];

impl<'a> Volume<'a> {
    /// Those of the given sources that it has.
    pub(crate) fn sources(&self, among: &'static [&str]) -> impl Iterator<Item = &'a str> + use<'a> {
        let members = self.json.members().filter(|(_, value)| value.is_present());
        members.map(|(field, _)| field).filter(|field| among.contains(field))
    }

    /// The indices of the entries in `projected.sources` that have none of the usual four sources.
    pub(crate) fn empty_projections(&self) -> impl Iterator<Item = usize> {
        let projections = self.spec.projected.iter().flat_map(|projected| &projected.sources);
        projections.enumerate().filter(|(_, projection)| projection.is_empty()).map(|(index, _)| index)
    }
}

pub(super) fn check(pod: &Pod, sources: &'static [&str], at: &Path, findings: &mut Findings) {
    let at = at.field("volumes");
    let mut taken = BTreeSet::new();
    for volume in &pod.volumes {
        let at = &at.index(volume.index);
        let (name, name_at) = (volume.spec.name, &at.field("name"));
        if name.is_empty() {
            findings.required(&VOLUME_NAME, name_at, "the volume has no name").help("set `name`");
        } else if !is_dns_label(name) {
            findings
                .invalid(&VOLUME_NAME, name_at, format_args!("`{name}` is not a DNS label"))
                .help(DNS_LABEL_HELP);
        } else if !taken.insert(name) {
            findings
                .duplicate(&VOLUME_NAME, name_at, format_args!("another volume is named `{name}`"))
                .help("rename one of them");
        }
        let mut sources = volume.sources(sources);
        if let (Some(first), Some(second)) = (sources.next(), sources.next()) {
            findings
                .forbidden(&VOLUME_SOURCE, at, format_args!("it has both `{first}` and `{second}`"))
                .help("keep one source, or make two volumes");
        }
        check_storage(&volume.spec, at, findings);
        check_files(&volume.spec, at, findings);
    }
}

/// Warns of a volume that becomes an `emptyDir` because its source is misspelt or wrongly indented.
pub(super) fn check_source_names(pod: &Pod, at: &Path, findings: &mut Findings) {
    let at = at.field("volumes");
    for volume in pod.volumes.iter().filter(|volume| volume.sources(SOURCES).next().is_none()) {
        let mut fields = volume.json.members().map(|(field, _)| field);
        if let Some(field) = fields.find(|field| *field != "name" && !SOURCES.contains(field)) {
            findings
                .risky(
                    &VOLUME_SOURCE,
                    &at.index(volume.index),
                    format_args!("`{field}` is not a source, so the volume will be an empty directory"),
                )
                .help("check its spelling and its indentation");
        }
    }
}

fn check_storage(volume: &VolumeSpec, at: &Path, findings: &mut Findings) {
    if let Some(claim) = &volume.persistent_volume_claim {
        require(claim.claim_name, "persistentVolumeClaim.claimName", at, findings);
    }
    if let Some(limit) = volume.empty_dir.as_ref().and_then(|directory| directory.size_limit.as_ref()) {
        resources::check_quantity(limit, &at.field("emptyDir.sizeLimit"), findings);
    }
    if let Some(host) = &volume.host_path {
        require(&host.path, "hostPath.path", at, findings);
        check_choice(
            &VOLUME_SOURCE,
            host.type_.as_deref(),
            HOST_PATH_TYPES,
            &at.field("hostPath.type"),
            findings,
        );
    }
    if let Some(image) = &volume.image {
        require(image.reference.as_deref().unwrap_or_default(), "image.reference", at, findings);
        let policy = image.pull_policy.as_deref();
        check_choice(&VOLUME_SOURCE, policy, PULL_POLICIES, &at.field("image.pullPolicy"), findings);
    }
}

fn require(value: &str, field: &str, at: &Path, findings: &mut Findings) {
    if value.is_empty() {
        findings
            .required(&VOLUME_SOURCE, &at.field(field), "the source does not say what to mount")
            .help(format_args!("set `{field}`"));
    }
}

fn check_files(volume: &VolumeSpec, at: &Path, findings: &mut Findings) {
    if let Some(config_map) = &volume.config_map {
        require(config_map.name, "configMap.name", at, findings);
        check_keys(config_map, &at.field("configMap"), findings);
    }
    if let Some(secret) = &volume.secret {
        require(secret.secret_name, "secret.secretName", at, findings);
        check_keys(secret, &at.field("secret"), findings);
    }
    if let Some(projected) = &volume.projected {
        check_mode(projected.default_mode, &at.field("projected.defaultMode"), findings);
        let at = at.field("projected.sources");
        for (index, projection) in projected.sources.iter().enumerate() {
            check_projection(projection, &at.index(index), findings);
        }
    }
}

fn check_projection(projection: &Projection, at: &Path, findings: &mut Findings) {
    // Kubernetes takes an entry with none of them.
    if !projection.is_empty() {
        check_one_of(&VOLUME_SOURCE, &projection.sources(), at, findings);
    }
    for (field, files) in [("configMap", &projection.config_map), ("secret", &projection.secret)] {
        let Some(files) = files else { continue };
        require(files.name, "name", &at.field(field), findings);
        check_keys(files, &at.field(field), findings);
    }
    if let Some(token) = &projection.service_account_token {
        check_file(token, &at.field("serviceAccountToken"), findings);
    }
    let at = at.field("downwardAPI.items");
    for (index, file) in projection.downward_api.iter().flat_map(|files| &files.items).enumerate() {
        let sources =
            [("fieldRef", file.field_ref.is_some()), ("resourceFieldRef", file.resource_field_ref.is_some())];
        check_one_of(&VOLUME_FILES, &sources, &at.index(index), findings);
        check_file(file, &at.index(index), findings);
    }
}

impl Projection<'_> {
    fn is_empty(&self) -> bool {
        !self.sources().iter().any(|(_, is_set)| *is_set)
    }

    fn sources(&self) -> [(&'static str, bool); 4] {
        [
            ("configMap", self.config_map.is_some()),
            ("secret", self.secret.is_some()),
            ("downwardAPI", self.downward_api.is_some()),
            ("serviceAccountToken", self.service_account_token.is_some()),
        ]
    }
}

fn check_keys(files: &Files, at: &Path, findings: &mut Findings) {
    check_mode(files.default_mode, &at.field("defaultMode"), findings);
    let at = at.field("items");
    for (index, file) in files.items.iter().enumerate() {
        let at = &at.index(index);
        if file.key.is_empty() {
            findings.required(&VOLUME_FILES, &at.field("key"), "the file has no content").help("set `key`");
        }
        check_file(file, at, findings);
    }
}

fn check_file(file: &File, at: &Path, findings: &mut Findings) {
    if file.path.is_empty() {
        findings.required(&VOLUME_FILES, &at.field("path"), "the file has no name").help("set `path`");
    }
    check_descending(&VOLUME_FILES, file.path, &at.field("path"), findings);
    check_mode(file.mode, &at.field("mode"), findings);
}

fn check_mode(mode: i32, at: &Path, findings: &mut Findings) {
    if !(0..=0o777).contains(&mode) {
        findings
            .invalid(&VOLUME_FILES, at, format_args!("the decimal number {mode} is not a file mode"))
            .help("write it in octal with a leading zero, such as `0644`, or in decimal up to 511");
    }
}
