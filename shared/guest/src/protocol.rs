//! `validate` and `validate_settings`, from payload to response.

use serde::Serialize;
use tidegate_rules::finding::Printable;
use tidegate_rules::policy::Configure;
use tidegate_rules::rule::MALFORMED_REQUEST;
use tidegate_rules::{Document, Findings, Patch, Path, Request, Settings, Severity};
use typed_arena::Arena;

use crate::host_cluster::{HostCall, HostCluster};

/// A response lists this many faults, and as many warnings, and then says how many more there are.
const MAX_LISTED: usize = 50;
const USUAL_LOOKUPS: usize = 4;

#[derive(Default, Serialize)]
struct ValidationResponse<'a> {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mutated_object: Option<Patch<'a>>,
}

#[derive(Serialize)]
struct SettingsResponse {
    valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

/// Answers `validate_settings`.
pub fn validate_settings(configure: Configure, payload: &[u8]) -> serde_json::Result<Vec<u8>> {
    let message = match parse(payload) {
        Ok(settings) => Settings::read(settings.root(), configure).err().map(|fault| fault.to_string()),
        Err(fault) => Some(format!("settings: {fault}")),
    };
    serde_json::to_vec(&SettingsResponse { valid: message.is_none(), message })
}

/// Answers `validate`. Whatever the payload holds, the answer is a verdict.
pub fn validate(configure: Configure, payload: &[u8], host: &HostCall) -> serde_json::Result<Vec<u8>> {
    let mut findings = Findings::keeping(MAX_LISTED);
    let document = match parse(payload) {
        Ok(document) => document,
        Err(fault) => {
            findings
                .invalid(&MALFORMED_REQUEST, &Path::new("request"), fault)
                .code(400)
                .help("send JSON that nests less than 128 levels deep");
            return serde_json::to_vec(&respond(&findings, None));
        }
    };
    let policy = match Settings::read(document.root().get("settings"), configure) {
        Ok(policy) => policy,
        Err(fault) => {
            let message =
                Some(format!("the policy's settings are not valid: {}", Printable(&fault.to_string())));
            return serde_json::to_vec(&ValidationResponse {
                message,
                code: Some(500),
                ..Default::default()
            });
        }
    };
    let replies = Arena::with_capacity(USUAL_LOOKUPS);
    let documents = Arena::with_capacity(USUAL_LOOKUPS);
    let cluster = HostCluster { host, replies: &replies, documents: &documents };
    let patch = Request::read(document.root().get("request"), &mut findings)
        .and_then(|request| policy.review(&request, &cluster, &mut findings));
    serde_json::to_vec(&respond(&findings, patch))
}

fn parse(payload: &[u8]) -> Result<Document<'_>, String> {
    let text = str::from_utf8(payload).map_err(|_| "not UTF-8")?;
    Document::parse(text).map_err(|fault| format!("not readable as JSON ({fault})"))
}

fn respond<'a>(findings: &Findings, patch: Option<Patch<'a>>) -> ValidationResponse<'a> {
    let lines = |errors: bool, omitted: usize| -> Vec<String> {
        let listed = findings.kept().iter().filter(|finding| (finding.severity == Severity::Error) == errors);
        let more = (omitted > 0).then(|| format!("and {omitted} more"));
        listed.map(|finding| Printable(&finding.to_string()).to_string()).chain(more).collect()
    };
    let accepted = !findings.rejects();
    ValidationResponse {
        accepted,
        message: (!accepted).then(|| lines(true, findings.omitted_errors()).join("\n")),
        code: findings.rejection_code(),
        warnings: lines(false, findings.omitted_warnings()),
        mutated_object: patch.filter(|_| accepted),
    }
}
