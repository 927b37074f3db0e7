//! `spec.machineTemplate`: what each Machine is made from, and what it is marked with.

use crate::Findings;
use crate::cluster_api::model::{ControlPlane, Defaulted, Dialect, Field};
use crate::cluster_api::options::FeatureGates;
use crate::kube::{labels, names};
use crate::rule::rules;

rules! {
    /// The machine template is named by its API group, kind and name.
    ///
    /// Cluster API copies this template to create each machine, and cannot find it from less. A v1beta1
    /// object gives the group as part of `apiVersion`. With `release: v1.2`, the template must also be
    /// in the control plane's own namespace.
    ///
    /// ```diff
    ///  kind: KubeadmControlPlane
    ///  spec:
    ///    machineTemplate:
    ///      spec:
    ///        infrastructureRef:
    ///          apiGroup: infrastructure.cluster.x-k8s.io
    ///          kind: DockerMachineTemplate
    /// -        name: ""
    /// +        name: prod-control-plane
    /// ```
    INFRASTRUCTURE_REF = "kubeadm/infrastructure-ref";

    /// The labels and annotations for Machines are valid.
    ///
    /// Cluster API copies them to each Machine, and the API server would refuse to create a Machine
    /// with invalid ones. With `release: v1.2`, a v1beta1 object is not checked for this.
    ///
    /// ```diff
    ///  kind: KubeadmControlPlane
    ///  spec:
    ///    machineTemplate:
    ///      metadata:
    /// -      labels: {team: platform engineering}
    /// +      labels: {team: platform-engineering}
    /// ```
    MACHINE_METADATA = "kubeadm/machine-metadata";

    /// Machine taints have their feature gate, and keys that are valid and not reserved.
    ///
    /// Cluster API puts these taints on each Node, where a reserved key would clash with the taints
    /// that Kubernetes and Cluster API manage themselves. Any taint is refused if `featureGates` sets
    /// `MachineTaintPropagation` to `false`. With `release: v1.2`, a v1beta1 object is not checked for
    /// this.
    ///
    /// ```diff
    ///  kind: KubeadmControlPlane
    ///  spec:
    ///    machineTemplate:
    ///      spec:
    ///        taints:
    /// -        - {key: node.kubernetes.io/dedicated, effect: NoSchedule, propagation: Always}
    /// +        - {key: example.com/dedicated, effect: NoSchedule, propagation: Always}
    /// ```
    TAINTS = "kubeadm/taints";
}

pub(super) fn check_infrastructure_ref(control_plane: &ControlPlane, findings: &mut Findings) {
    let reference = control_plane.infrastructure_ref();
    let group = if control_plane.dialect == Dialect::Current { "apiGroup" } else { "apiVersion" };
    for name in [group, "kind", "name"] {
        let field = reference.at(name);
        if field.is_unset() {
            findings
                .required(&INFRASTRUCTURE_REF, &field.path, "the reference is incomplete")
                .help(format_args!("give the `{name}` of the infrastructure provider's machine template"));
        }
    }
    match control_plane.dialect {
        Dialect::Current => {}
        Dialect::Converted => check_has_group(&reference.at("apiVersion"), findings),
        Dialect::Legacy => check_same_namespace(control_plane, findings),
    }
}

/// Conversion keeps only the group.
fn check_has_group(api_version: &Field, findings: &mut Findings) {
    let Some(text) = api_version.json().non_empty() else { return };
    if text.split_once('/').is_none_or(|(group, version)| group.is_empty() || version.contains('/')) {
        findings
            .invalid(
                &INFRASTRUCTURE_REF,
                &api_version.path,
                format_args!("`{text}` is not a group and a version"),
            )
            .help("write both, such as `infrastructure.cluster.x-k8s.io/v1beta1`");
    }
}

fn check_same_namespace(control_plane: &ControlPlane, findings: &mut Findings) {
    if let Some(own) = control_plane.namespace
        && let Defaulted { field, value: Some(other) } = control_plane.infrastructure_namespace()
        && other != own
    {
        findings
            .invalid(
                &INFRASTRUCTURE_REF,
                &field.path,
                format_args!("`{other}` is not this object's namespace"),
            )
            .help(format_args!("put the machine template in `{own}`"));
    }
}

pub(super) fn check_metadata(control_plane: &ControlPlane, findings: &mut Findings) {
    let metadata = control_plane.at("spec.machineTemplate.metadata");
    let (labels, annotations) = (metadata.at("labels"), metadata.at("annotations"));
    labels::check_labels(&MACHINE_METADATA, labels.json(), &labels.path, findings);
    labels::check_annotations(&MACHINE_METADATA, annotations.json(), &annotations.path, findings);
}

pub(super) fn check_taints(control_plane: &ControlPlane, gates: FeatureGates, findings: &mut Findings) {
    let taints = control_plane.taints();
    if !gates.machine_taints && !taints.json().is_empty() {
        findings
            .forbidden(
                &TAINTS,
                &taints.path,
                format_args!("the feature gate `{}` is off", FeatureGates::MACHINE_TAINTS),
            )
            .help("remove the taints, or switch the gate on in Cluster API and in this policy");
    }
    for taint in taints.items() {
        let field = taint.at("key");
        let Some(key) = field.text() else { continue };
        if !names::is_qualified_name(key) {
            findings
                .invalid(&TAINTS, &field.path, format_args!("`{key}` is not a taint key"))
                .help(names::QUALIFIED_NAME_HELP);
        } else if is_reserved_taint(key) {
            findings
                .forbidden(
                    &TAINTS,
                    &field.path,
                    format_args!("`{key}` is reserved for Kubernetes or Cluster API"),
                )
                .help("use a key under a domain of your own");
        }
    }
}

fn is_reserved_taint(key: &str) -> bool {
    match key.split_once('/') {
        Some(("node.kubernetes.io", name)) => name != "out-of-service",
        Some(
            ("node.cloudprovider.kubernetes.io", _)
            | ("node.cluster.x-k8s.io", "uninitialized" | "outdated-revision")
            | ("node-role.kubernetes.io", "master"),
        ) => true,
        _ => false,
    }
}
