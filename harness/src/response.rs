//! A guest's verdict, and the AdmissionResponse that the policy server makes of it.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

/// The output of `validate`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Verdict {
    /// Whether the request is let through.
    pub accepted: bool,
    /// Why it is not.
    pub message: Option<String>,
    /// The rejection's status code.
    pub code: Option<u16>,
    /// Shown to the user on either verdict.
    #[serde(default, deserialize_with = "or_empty")]
    pub warnings: Vec<String>,
    /// The whole object, if the policy changed it.
    pub mutated_object: Option<Value>,
}

#[derive(Deserialize)]
struct AdmissionResponse {
    allowed: bool,
    status: Option<Status>,
    warnings: Option<Vec<String>>,
    patch: Option<String>,
}

#[derive(Default, Deserialize)]
struct Status {
    message: Option<String>,
    code: Option<u16>,
}

fn or_empty<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<String>, D::Error> {
    Option::deserialize(list).map(Option::unwrap_or_default)
}

impl Verdict {
    /// The verdict behind an AdmissionResponse to this request.
    pub fn of_admission_response(response: &str, request: &Value) -> Result<Self> {
        let AdmissionResponse { allowed, status, warnings, patch } = serde_json::from_str(response)?;
        let Status { message, code } = status.unwrap_or_default();
        let apply = |encoded: String| {
            let patch: json_patch::Patch = serde_json::from_slice(&BASE64_STANDARD.decode(encoded)?)?;
            let mut object = json!(request.get("object"));
            json_patch::patch(&mut object, &patch)?;
            anyhow::Ok(object)
        };
        let mutated_object = patch.map(apply).transpose()?;
        Ok(Self { accepted: allowed, message, code, warnings: warnings.unwrap_or_default(), mutated_object })
    }

    /// `rejected`, `mutated`, `warned` or `accepted`: the first that applies.
    pub fn word(&self) -> &'static str {
        match self {
            Self { accepted: false, .. } => "rejected",
            Self { mutated_object: Some(_), .. } => "mutated",
            Self { warnings, .. } if !warnings.is_empty() => "warned",
            Self { .. } => "accepted",
        }
    }

    /// The message and the warnings, a line each.
    pub fn said(&self) -> String {
        self.message.iter().chain(&self.warnings).cloned().collect::<Vec<_>>().join("\n")
    }

    /// The JSON patch from the request's object to the mutated one.
    pub fn patch(&self, request: &Value) -> json_patch::Patch {
        let objects = request.get("object").zip(self.mutated_object.as_ref());
        objects.map(|(sent, mutated)| json_patch::diff(sent, mutated)).unwrap_or_default()
    }

    /// The AdmissionResponse.
    pub fn admission_response(&self, request: &Value) -> Result<Value> {
        let mut response = vec![("uid", json!(request.get("uid"))), ("allowed", json!(self.accepted))];
        if !self.accepted {
            response.push(("status", json!({"message": self.message, "code": self.code})));
        }
        let patch = self.patch(request);
        if !patch.is_empty() {
            let encoded = BASE64_STANDARD.encode(serde_json::to_vec(&patch)?);
            response.extend([("patchType", json!("JSONPatch")), ("patch", json!(encoded))]);
        }
        if !self.warnings.is_empty() {
            response.push(("warnings", json!(self.warnings)));
        }
        Ok(response.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_can_be_read_back_from_its_admission_response() {
        let request = json!({"uid": "1", "object": {"spec": {"replicas": 1}}});
        for verdict in [
            json!({"accepted": true}),
            json!({"accepted": false, "message": "spec: no", "code": 422, "warnings": ["old"]}),
            json!({"accepted": true, "mutated_object": {"spec": {"replicas": 3}}}),
        ] {
            let verdict = Verdict::deserialize(verdict).unwrap();
            let response = verdict.admission_response(&request).unwrap().to_string();
            assert_eq!(Verdict::of_admission_response(&response, &request).unwrap(), verdict);
        }
    }
}
