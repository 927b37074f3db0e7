//! Faults in how an object is written, which the API server finds before any policy sees it.

use std::collections::HashMap;

use tidegate_rules::rule::{MISSING_NAME, REPEATED_KEY};
use tidegate_rules::{Finding, Findings, Path};
use tidegate_yaml::{Content, Node, Position, RepeatedKey};

const MAX_FAULTS: usize = 100;

/// The keys that a document repeats. Each one that counts leads to an earlier one whose value is lost.
pub(super) struct Repeats(HashMap<Position, Position>);

impl Repeats {
    pub(super) fn of(keys: &[RepeatedKey]) -> Self {
        Self(keys.iter().map(|key| (key.kept, key.lost)).collect())
    }

    /// Where a second `kind` stands, if two objects were written as one.
    pub(super) fn second_kind(&self, node: &Node) -> Option<Position> {
        let kind = node.members().iter().find(|member| member.key == "kind")?;
        (self.0.contains_key(&kind.position) && node.get("apiVersion").is_some()).then_some(kind.position)
    }

    fn report_within(&self, node: &Node, at: &Path, findings: &mut Findings) {
        for (index, item) in node.items().iter().enumerate() {
            self.report_within(item, &at.index(index), findings);
        }
        for member in node.members() {
            let is_field = !member.key.is_empty() && member.key.chars().all(char::is_alphanumeric);
            let at = if is_field { at.field(&member.key) } else { at.key(&member.key) };
            if let Some(lost) = self.0.get(&member.position) {
                findings
                    .duplicate(&REPEATED_KEY, &at, "the key is written twice, with different values")
                    .help(format_args!(
                        "remove it here or on line {}, unless a `-` or a `---` is missing between the two",
                        lost.line
                    ));
            }
            self.report_within(&member.value, &at, findings);
        }
    }
}

pub(super) fn faults(object: &Node, repeats: &Repeats) -> Box<[Finding]> {
    let mut findings = Findings::keeping(MAX_FAULTS);
    check_name(object.get("metadata"), &mut findings);
    if !repeats.0.is_empty() {
        repeats.report_within(object, &Path::ROOT, &mut findings);
    }
    findings.kept().into()
}

fn check_name(metadata: Option<&Node>, findings: &mut Findings) {
    let field = |key| metadata?.get(key);
    if ["name", "generateName"]
        .into_iter()
        .filter_map(field)
        .any(|name| name.as_str().is_some_and(|text| !text.is_empty()))
    {
        return;
    }
    let at = Path::new("metadata.name");
    match field("name").map(|name| &name.content) {
        Some(Content::Scalar(value)) if value.is_number() || value.is_boolean() => {
            findings
                .invalid(&MISSING_NAME, &at, "YAML does not read this name as text")
                .help("put quotes around it");
        }
        _ => findings
            .required(&MISSING_NAME, &at, "the object has no name")
            .help("add `name` under `metadata`"),
    }
}
