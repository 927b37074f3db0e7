//! The fields of a Shoot that hibernation depends on.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Shoot {
    spec: Spec,
}

impl Shoot {
    pub(super) fn wants_to_hibernate(&self) -> bool {
        self.spec.hibernation.enabled
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    hibernation: Hibernation,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hibernation {
    enabled: bool,
}

/// Gardener writes it, so it is read from the stored Shoot.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Status<'a> {
    pub(super) hibernated: bool,
    #[serde(borrow)]
    conditions: Vec<Condition<'a>>,
    constraints: Vec<Condition<'a>>,
}

impl<'a> Status<'a> {
    pub(super) fn condition(&self, name: &str) -> Option<&Condition<'a>> {
        self.conditions.iter().find(|condition| condition.r#type == name)
    }

    pub(super) fn constraint(&self, name: &str) -> Option<&Condition<'a>> {
        self.constraints.iter().find(|constraint| constraint.r#type == name)
    }
}

/// An entry of `conditions` or of `constraints`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Condition<'a> {
    r#type: &'a str,
    pub(super) status: &'a str,
    pub(super) reason: &'a str,
    pub(super) message: &'a str,
}
