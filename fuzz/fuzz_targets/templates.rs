//! Knative's templates and domain entries, and Cluster API's naming template.

#![no_main]

use serde_json::json;
use tidegate_rules::knative::{parse_domain_entry, sample_host, sample_short_name};

libfuzzer_sys::fuzz_target!(|text: &str| {
    sample_short_name(text);
    parse_domain_entry(text);
    if let Some(host) = sample_host(text) {
        let is_cut = host.strip_suffix('…').is_some_and(|kept| kept.len() > 1000 && text.starts_with(kept));
        assert!(text.contains("{{") || host == text || is_cut, "text without actions is its own result");
    }
    tidegate_fuzz::update_control_plane(
        &json!({}),
        &json!({"machineNamingStrategy": {"template": text}}),
        "v1.14",
    );
});
