//! What Knative's controllers say about an object that was looked up.

use serde::Deserialize;

use crate::Json;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Status<'a> {
    pub(super) observed_generation: i64,
    /// Only a Configuration has one.
    pub(super) latest_ready_revision_name: &'a str,
    conditions: Vec<Condition<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Condition<'a> {
    r#type: &'a str,
    status: &'a str,
}

impl<'a> Status<'a> {
    pub(super) fn of(object: Json<'a>) -> Self {
        object.get("status").decode_leniently()
    }

    pub(super) fn is_ready(&self) -> bool {
        self.readiness() == Some("True")
    }

    /// An object that is still starting is not ready, but has not failed.
    pub(super) fn has_failed(&self) -> bool {
        self.readiness() == Some("False")
    }

    fn readiness(&self) -> Option<&str> {
        self.conditions.iter().find(|condition| condition.r#type == "Ready").map(|ready| ready.status)
    }
}
