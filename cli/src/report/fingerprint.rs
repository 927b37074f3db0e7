//! Names a finding by what it is about, so that a code host knows it again after its line has moved.

use std::collections::HashMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tidegate_rules::path::Step;
use tidegate_rules::{Finding, Json};

use crate::findings::PlacedFinding;

/// Counts the findings that are about the same thing, to tell them apart.
#[derive(Default)]
pub(super) struct Fingerprints(HashMap<String, usize>);

impl Fingerprints {
    /// `root` is the finding's object. No field's value goes in but names, so no secret can be guessed from it.
    pub(super) fn next(&mut self, found: &PlacedFinding, file: &str, root: Json) -> String {
        let (id, finding) = (&found.object.id, &found.finding);
        let subject = json!([
            finding.rule.id,
            file,
            id.group,
            id.kind,
            id.namespace,
            id.name,
            stable_path(finding, root)
        ]);
        let hash = format!("{:.32x}", Sha256::digest(subject.to_string()));
        let count = self.0.entry(hash.clone()).or_default();
        *count += 1;
        format!("{hash}:{count}")
    }
}

/// A list item goes by its name, since its index changes when another is put before it.
fn stable_path(finding: &Finding, root: Json) -> Value {
    let mut value = root;
    let name_of = |step| match step {
        Step::Field(name) | Step::Key(name) => {
            value = value.get(name);
            // The path lacks a key that holds a secret by mistake.
            json!(finding.path.contains(name).then_some(name))
        }
        Step::Index(index) => {
            value = value.items().nth(index).unwrap_or(Json::ABSENT);
            json!(value.get("name").as_text())
        }
    };
    finding.steps().map(name_of).collect()
}
