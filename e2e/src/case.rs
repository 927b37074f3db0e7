//! The table cases in each policy's `tests/` folder. `docs/adding-a-policy.md` has the format.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tidegate_catalog::{Entry, admission};
use tidegate_harness::guest::Guest;
use tidegate_harness::native::Native;
use tidegate_rules::Finding;

pub use crate::example::USER;
use crate::manifests::{Manifests, Permission, UNREACHABLE};
use crate::{entries_of, in_repository, read_document};

/// A request, its cluster, and the answer that it must get.
#[derive(Clone, Debug)]
pub struct Case {
    /// The file's name and the case's.
    pub name: String,
    /// The AdmissionRequest.
    pub request: Value,
    /// The policy's settings.
    pub settings: Value,
    /// What lookups find.
    pub cluster: Manifests,
    /// Why the answer differs from upstream's on purpose.
    pub deviation: Option<String>,
    /// The answer.
    pub expect: Expect,
}

/// What an answer must be.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Expect {
    /// The verdict. Absent in a case that is only about settings.
    pub allowed: Option<bool>,
    /// Every finding, in any order. One too many fails the case.
    pub(crate) findings: Option<Vec<ExpectedFinding>>,
    /// Paths that the answer must name.
    #[serde(default)]
    pub fields: Vec<String>,
    #[serde(default)]
    pub(crate) only_fields: bool,
    #[serde(default)]
    pub(crate) mentions: Vec<Value>,
    #[serde(default)]
    pub(crate) omits: Vec<Value>,
    /// The status code of a rejection.
    pub code: Option<u16>,
    pub(crate) warns: Option<bool>,
    /// The merge patch from the object to the mutated one.
    pub patch: Option<Value>,
    pub(crate) host_calls: Option<usize>,
    pub(crate) settings_valid: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectedFinding {
    pub(crate) rule: String,
    pub(crate) path: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    policy: String,
    #[serde(default)]
    bases: BTreeMap<String, Value>,
    cases: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Row {
    name: String,
    operation: Option<String>,
    settings: Option<Value>,
    object: Option<Value>,
    old_object: Option<Value>,
    request: Option<Value>,
    #[serde(default)]
    cluster: Vec<Value>,
    #[serde(default)]
    permissions: Vec<Permission>,
    #[serde(default)]
    unreachable: bool,
    host_error: Option<String>,
    expect: Expect,
    #[serde(rename = "source")]
    _source: Option<String>,
    deviation: Option<String>,
    #[serde(rename = "checked")]
    _checked: Option<String>,
}

/// Every case of a policy: its tables, and the answers recorded from upstream.
pub fn cases_of(policy: &Entry) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in entries_of(&in_repository(format!("policies/{}/tests", policy.name)))? {
        cases.extend(read_cases(policy, &path).with_context(|| path.display().to_string())?);
    }
    Ok(cases)
}

fn read_cases(policy: &Entry, path: &Path) -> Result<Vec<Case>> {
    let file = path.file_stem().unwrap_or_default().to_string_lossy();
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("snap") => return Ok(Vec::new()),
        Some("jsonl") => {
            return std::fs::read_to_string(path)?.lines().map(|line| Case::of_line(&file, line)).collect();
        }
        _ => {}
    }
    let CaseFile { policy: owner, bases, cases } = read_document(path)?;
    ensure!(owner == policy.name, "the cases are for {owner}");
    cases.into_iter().map(|row| Case::of_row(&file, row, &bases)).collect()
}

impl Case {
    /// A case that is written out whole, as one line of JSON.
    pub fn of_line(file: &str, line: &str) -> Result<Self> {
        Self::of_row(file, serde_json::from_str(line)?, &BTreeMap::new())
    }

    /// Whether its answer was recorded from upstream's running code, on a generated input.
    pub fn is_recorded(&self) -> bool {
        self.name.starts_with("upstream")
    }

    /// What a policy's native build finds in it.
    pub fn findings(&self, policy: &Native) -> Result<Vec<Finding>> {
        policy.findings(&self.request, &self.settings, &policy.session(Arc::new(self.cluster.clone())))
    }

    fn of_row(file: &str, row: Row, bases: &BTreeMap<String, Value>) -> Result<Self> {
        ensure!(row.expect.allowed.or(row.expect.settings_valid).is_some(), "{}: expects nothing", row.name);
        let resolve =
            |object: &Option<Value>| object.as_ref().map(|object| resolved(object, bases)).transpose();
        let mut request =
            admission::request(resolve(&row.object)?.as_ref(), resolve(&row.old_object)?.as_ref(), USER);
        json_patch::merge(&mut request, &json!({"operation": row.operation.as_deref().unwrap_or("CREATE")}));
        json_patch::merge(&mut request, &row.request.unwrap_or_else(|| json!({})));
        let cluster = Manifests {
            objects: row.cluster.iter().map(|object| resolved(object, bases)).collect::<Result<_>>()?,
            permissions: row.permissions,
            error: row.host_error.or_else(|| row.unreachable.then(|| UNREACHABLE.to_owned())),
        };
        let settings = row.settings.unwrap_or_else(|| json!({}));
        Ok(Self {
            name: format!("{file}: {}", row.name),
            request,
            settings,
            cluster,
            deviation: row.deviation,
            expect: row.expect,
        })
    }
}

fn resolved(object: &Value, bases: &BTreeMap<String, Value>) -> Result<Value> {
    let Some(base) = object.get("base").and_then(Value::as_str) else { return Ok(object.clone()) };
    let mut whole = resolved(bases.get(base).with_context(|| format!("there is no base {base}"))?, bases)?;
    if let Some(patch) = object.get("with") {
        json_patch::merge(&mut whole, patch);
    }
    Ok(whole)
}
