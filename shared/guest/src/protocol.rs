//! `validate` and `validate_settings`, from payload to response.
//!
//! The responses are the SDK's types. Its `ValidationRequest::new` and `validate_settings` are not
//! used, because their errors quote the payload, which may hold a Secret.

use kubewarden_policy_sdk::response::ValidationResponse;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use serde::Serialize;
use tidegate_rules::finding::Printable;
use tidegate_rules::policy::Configure;
use tidegate_rules::rule::{LOOKUP_FAILED, MALFORMED_REQUEST};
use tidegate_rules::{
    Document, Finding, Findings, InvalidSettings, Patch, Path, Request, Settings, Severity,
};
use typed_arena::Arena;

use crate::host_cluster::{HostCall, HostCluster};

/// A response lists this many faults, and as many warnings, and then says how many more there are.
const MAX_LISTED: usize = 50;

/// A [`ValidationResponse`] that carries an object. The SDK's holds it as a `serde_json::Value`,
/// through which one request of under 2 MiB took 126 MiB instead of 28.
#[derive(Serialize)]
struct MutationResponse<'a> {
    accepted: bool,
    mutated_object: Patch<'a>,
    warnings: Option<Vec<String>>,
}

/// Answers `validate_settings`.
pub fn validate_settings(configure: Configure, payload: &[u8]) -> serde_json::Result<Vec<u8>> {
    let message = match parse(payload) {
        Ok(settings) => Settings::read(settings.root(), configure).err().map(|fault| fault.to_string()),
        Err(fault) => Some(format!("settings: {fault}")),
    };
    serde_json::to_vec(&SettingsValidationResponse { valid: message.is_none(), message })
}

/// Answers `validate`. Whatever the payload holds, the answer is a verdict.
pub fn validate(configure: Configure, payload: &[u8], host: &HostCall) -> serde_json::Result<Vec<u8>> {
    review(configure, payload, host, |findings, patch| respond(&findings, patch)).unwrap_or_else(|fault| {
        let message = format!("the policy's settings are not valid: {}", Printable(&fault.to_string()));
        serde_json::to_vec(&ValidationResponse {
            accepted: false,
            message: Some(message),
            code: Some(500),
            ..ACCEPTED
        })
    })
}

/// The findings that [`validate`] would put into words, with their rule ids.
pub fn findings(configure: Configure, payload: &[u8], host: &HostCall) -> Result<Findings, InvalidSettings> {
    review(configure, payload, host, |findings, _| findings)
}

/// Runs the policy. The patch borrows from the payload and the replies, so `conclude` takes it here.
fn review<T>(
    configure: Configure,
    payload: &[u8],
    host: &HostCall,
    conclude: impl FnOnce(Findings, Option<Patch>) -> T,
) -> Result<T, InvalidSettings> {
    let mut findings = Findings::keeping(MAX_LISTED);
    let document = match parse(payload) {
        Ok(document) => document,
        Err(fault) => {
            findings
                .invalid(&MALFORMED_REQUEST, &Path::new("request"), fault)
                .code(400)
                .help("send JSON that nests less than 128 levels deep");
            return Ok(conclude(findings, None));
        }
    };
    let policy = Settings::read(document.root().get("settings"), configure)?;
    let (replies, documents) = (Arena::new(), Arena::new());
    let cluster = HostCluster { host, replies: &replies, documents: &documents };
    let patch = Request::read(document.root().get("request"), &mut findings)
        .and_then(|request| policy.review(&request, &cluster, &mut findings));
    Ok(conclude(findings, patch))
}

fn parse(payload: &[u8]) -> Result<Document<'_>, String> {
    let text = str::from_utf8(payload).map_err(|_| "not UTF-8")?;
    Document::parse(text).map_err(|fault| format!("not readable as JSON ({fault})"))
}

const ACCEPTED: ValidationResponse = ValidationResponse {
    accepted: true,
    message: None,
    code: None,
    mutated_object: None,
    audit_annotations: None,
    warnings: None,
};

fn respond(findings: &Findings, patch: Option<Patch>) -> serde_json::Result<Vec<u8>> {
    let lines = |errors: bool, omitted: usize| -> Vec<String> {
        let listed = findings.kept().iter().filter(|finding| (finding.severity == Severity::Error) == errors);
        // The API server drops the later ones of many warnings, and this one says that there may be more.
        let is_failure = |finding: &&Finding| finding.rule.id == LOOKUP_FAILED.id;
        let listed = listed.clone().filter(is_failure).chain(listed.filter(|finding| !is_failure(finding)));
        let more = (omitted > 0).then(|| format!("and {omitted} more"));
        listed.map(|finding| Printable(&finding.to_string()).to_string()).chain(more).collect()
    };
    let warnings = Some(lines(false, findings.omitted_warnings())).filter(|lines| !lines.is_empty());
    match (findings.rejection_code(), patch) {
        (None, None) => serde_json::to_vec(&ValidationResponse { warnings, ..ACCEPTED }),
        (None, Some(mutated_object)) => {
            serde_json::to_vec(&MutationResponse { accepted: true, mutated_object, warnings })
        }
        (code @ Some(_), _) => {
            let message = Some(lines(true, findings.omitted_errors()).join("\n"));
            serde_json::to_vec(&ValidationResponse { accepted: false, message, code, warnings, ..ACCEPTED })
        }
    }
}
