//! What a repository's configuration says of one policy.

/// Either part may be left to the policy's default. Flags beat both.
#[derive(Clone, Debug, Default)]
pub(crate) struct PolicyChoice {
    pub(crate) enabled: Option<bool>,
    pub(crate) settings: Option<serde_json::Value>,
}
