//! The `scale` subresource, whose object holds the replica count and nothing about etcd.

use super::checks::check_replica_count;
use super::model::{ControlPlane, Dialect};
use super::{GROUP, KIND, Release, rules};
use crate::cluster::Resource;
use crate::json::Shape;
use crate::kube::ObjectMeta;
use crate::lookups::Reference;
use crate::{Findings, Lookups, Operation, Path, Request, Severity};

const REPLICAS: Path = Path::new("spec.replicas");
const SCALE: Shape = Shape::Object(&[("spec", Shape::Object(&[("replicas", Shape::Int32)]))]);

const V1BETA2: Resource = Resource {
    api_version: "controlplane.cluster.x-k8s.io/v1beta2",
    kind: KIND,
    fields: &["spec.kubeadmConfigSpec.clusterConfiguration.etcd.external"],
};
const V1BETA1: Resource = Resource { api_version: "controlplane.cluster.x-k8s.io/v1beta1", ..V1BETA2 };

/// Judges the scaling of a KubeadmControlPlane. Any other request passes.
pub fn validate_scale(
    request: &Request,
    release: Release,
    on_missing: Severity,
    lookups: &mut Lookups,
    findings: &mut Findings,
) {
    let Some(dialect) = scaled_dialect(request, release) else { return };
    let Some(scale) = request.write(findings).map(|write| write.new) else { return };
    if !SCALE.check(scale, &Path::ROOT, findings) {
        return;
    }
    // A Scale leaves out a count of zero.
    let replicas = scale.at("spec.replicas").int().unwrap_or(0);
    let is_etcd_stacked = |findings: &mut Findings| {
        let meta = ObjectMeta::of(scale);
        let namespace = meta.namespace().or(request.namespace()).unwrap_or_default();
        let name = if meta.name().is_empty() { request.name() } else { meta.name() };
        let resource = if dialect == Dialect::Current { &V1BETA2 } else { &V1BETA1 };
        match lookups.get(resource, namespace, name, &REPLICAS, findings) {
            Reference::Found(object) => !ControlPlane::new(object, dialect, None).external_etcd().is_set(),
            Reference::Absent => {
                report_missing(namespace, name, on_missing, findings);
                false
            }
            Reference::Unknown => false,
        }
    };
    check_replica_count(replicas, &REPLICAS, is_etcd_stacked, findings);
}

/// The request's `kind` is Scale for every resource, so only its `resource` tells what is scaled.
fn scaled_dialect(request: &Request, release: Release) -> Option<Dialect> {
    let resource = request.resource();
    let scales_control_plane = request.subresource == "scale"
        && request.operation == Operation::Update
        && resource.get("group").text() == GROUP
        && resource.get("resource").text() == "kubeadmcontrolplanes";
    scales_control_plane.then(|| Dialect::of(resource.get("version").text(), release))?
}

fn report_missing(namespace: &str, name: &str, severity: Severity, findings: &mut Findings) {
    findings
        .not_found(
            &rules::SCALE_TARGET,
            &REPLICAS,
            format_args!(
                "an even count needs external etcd, and there is no {KIND} `{namespace}/{name}` to tell"
            ),
        )
        .severity(severity)
        .help("use an odd count, or try again once the control plane exists");
}
