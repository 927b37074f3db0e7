//! ALB actions and conditions, and registry credentials, as Go decodes them.

#![no_main]

use tidegate_rules::argo::alb::{decode_action, decode_conditions};
use tidegate_rules::go::decodes_as_object;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let is_json =
        serde_json::from_slice::<serde_json::value::Value>(bytes).is_ok_and(|value| value.is_object());
    assert!(decodes_as_object(bytes) || !is_json);
    if let Ok(text) = str::from_utf8(bytes) {
        let both = decode_action(text).is_ok() && decode_conditions(text).is_ok();
        assert!(!both || text.trim() == "null", "an action is an object, and conditions are a list");
    }
});
