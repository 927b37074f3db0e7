//! Reaches the parsers that are private, through the policy that uses them.

use serde_json::{Value, json};
use tidegate_guest::HostCall;

/// The answer of `kubeadm-control-plane`, which must be a verdict whatever it is sent.
pub fn control_plane_verdict(request: &Value, settings: &Value, host: &HostCall) -> Value {
    let payload = json!({"request": request, "settings": settings}).to_string();
    let configure = tidegate_kubeadm_control_plane::DEFINITION.configure;
    let answer = tidegate_guest::validate(configure, payload.as_bytes(), host).unwrap();
    let verdict: Value = serde_json::from_slice(&answer).unwrap();
    assert_eq!(verdict["accepted"] == true, verdict.get("message").is_none());
    verdict
}

/// Judges an update of a v1beta1 control plane's `spec`.
pub fn update_control_plane(old: &Value, new: &Value, release: &str) {
    let request = json!({
        "operation": "UPDATE",
        "kind": {"group": "controlplane.cluster.x-k8s.io", "version": "v1beta1", "kind": "KubeadmControlPlane"},
        "object": {"spec": new},
        "oldObject": {"spec": old},
    });
    control_plane_verdict(&request, &json!({"release": release}), &|_, _| Err(String::new()));
}
