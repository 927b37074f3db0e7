//! The host's error texts. One that is not recognised must never pass for an absent object.

#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let request = json!({
        "operation": "UPDATE", "subResource": "scale", "name": "a", "namespace": "b",
        "kind": {"group": "autoscaling", "version": "v1", "kind": "Scale"},
        "resource": {"group": "controlplane.cluster.x-k8s.io", "version": "v1beta2", "resource": "kubeadmcontrolplanes"},
        "object": {"spec": {"replicas": 2}}, "oldObject": {},
    });
    let verdict = tidegate_fuzz::control_plane_verdict(&request, &json!({}), &|_, _| Err(text.to_owned()));
    let says_absent =
        text.contains("KubeadmControlPlane") && (text.contains("Cannot find") || text.contains("code: 404"));
    assert!(verdict["code"] == 500 || says_absent);
});
