//! The identity of a check.

/// A check with a stable id. Reports and waivers name it, so an id never changes.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// `<area>/<name>`, unique across all policies.
    pub id: &'static str,
    /// One line that says what must hold. It is the rule's entry in the docs.
    pub summary: &'static str,
}

/// Declares one constant per rule, and a list of them all.
macro_rules! rules {
    ($(#[$doc:meta])* $list:ident: $($name:ident = $id:literal, $summary:literal;)+) => {
        $(
            #[doc = $summary]
            pub const $name: $crate::Rule = $crate::Rule { id: $id, summary: $summary };
        )+
        $(#[$doc])*
        pub const $list: &[$crate::Rule] = &[$($name),+];
    };
}
pub(crate) use rules;

rules! {
    /// The rules about input that cannot be read.
    READING:
    MALFORMED_REQUEST = "common/malformed-request",
        "The request is JSON, and carries the objects that its operation needs.";
    WRONG_TYPE = "common/wrong-type", "Each field that a rule reads has the right JSON type.";
}

rules! {
    /// The rules of any policy that reads the cluster.
    LOOKUPS:
    LOOKUP_FAILED = "common/lookup-failed", "The cluster answers each lookup. `onLookupError` decides if it does not.";
    NOT_CHECKED = "common/not-checked",
        "Never rejects. Names what was left out: a question that files or an audit cannot answer, or lookups beyond the limit of one request.";
}
