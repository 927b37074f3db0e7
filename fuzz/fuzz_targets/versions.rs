//! Kubernetes and CoreDNS versions, in their strict, tolerant and pattern forms.

#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (old, new) = text.split_once('|').unwrap_or((text, text));
    let spec = |version| json!({"version": version, "kubeadmConfigSpec": {"clusterConfiguration": {"dns": {"imageTag": version}}}});
    for release in ["v1.14", "v1.2"] {
        tidegate_fuzz::update_control_plane(&spec(old), &spec(new), release);
    }
});
