//! Argo Rollouts' two ownership records. What is read must be written back the same.

#![no_main]

use tidegate_rules::argo::record::Record;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(record) = Record::parse(text) {
        let written = record.to_json();
        assert_eq!(Record::parse(&written).ok().map(|again| again.to_json()).as_ref(), Some(&written));
    }
    if let Some(record) = Record::parse_legacy(text) {
        let written = record.to_legacy();
        assert_eq!(Record::parse_legacy(&written).map(|again| again.to_legacy()).as_ref(), Some(&written));
    }
});
