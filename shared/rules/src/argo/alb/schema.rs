//! The Go types that the controller decodes its annotations into.
//!
//! They are data rather than derived structs, for the reason that [`GoType`] gives.

use crate::go::GoType::{self, Bool, Int32, IntOrText, Pointer, Slice, Struct, Text};
use crate::go::{Decoded, UnmarshalError};

/// Decodes the text of an `actions.` annotation.
pub fn decode_action(text: &str) -> Result<Decoded<'_>, UnmarshalError> {
    ACTION.unmarshal(text)
}

/// Decodes the text of a `conditions.` annotation.
pub fn decode_conditions(text: &str) -> Result<Decoded<'_>, UnmarshalError> {
    Slice(&CONDITION).unmarshal(text)
}

const OPTIONAL_TEXT: GoType = Pointer(&Text);
const TEXTS: GoType = Slice(&Text);

const ACTION: GoType = Struct(&[
    ("type", Text),
    ("forwardConfig", Pointer(&FORWARD)),
    ("targetGroupARN", OPTIONAL_TEXT),
    ("targetGroupName", OPTIONAL_TEXT),
    ("fixedResponseConfig", Pointer(&FIXED_RESPONSE)),
    ("redirectConfig", Pointer(&REDIRECT)),
]);

const FIXED_RESPONSE: GoType =
    Struct(&[("contentType", OPTIONAL_TEXT), ("messageBody", OPTIONAL_TEXT), ("statusCode", Text)]);

const REDIRECT: GoType = Struct(&[
    ("host", OPTIONAL_TEXT),
    ("path", OPTIONAL_TEXT),
    ("port", OPTIONAL_TEXT),
    ("protocol", OPTIONAL_TEXT),
    ("query", OPTIONAL_TEXT),
    ("statusCode", Text),
]);

const FORWARD: GoType =
    Struct(&[("targetGroups", Slice(&TARGET_GROUP)), ("targetGroupStickinessConfig", Pointer(&STICKINESS))]);

const TARGET_GROUP: GoType = Struct(&[
    ("serviceName", OPTIONAL_TEXT),
    ("servicePort", Pointer(&IntOrText)),
    ("weight", Pointer(&Int32)),
    ("targetGroupARN", OPTIONAL_TEXT),
    ("targetGroupName", OPTIONAL_TEXT),
]);

const STICKINESS: GoType = Struct(&[("enabled", Pointer(&Bool)), ("durationSeconds", Pointer(&Int32))]);

const CONDITION: GoType = Struct(&[
    ("field", Text),
    ("hostHeaderConfig", Pointer(&PATTERNS)),
    ("pathPatternConfig", Pointer(&PATTERNS)),
    ("httpHeaderConfig", Pointer(&HEADER)),
    ("httpRequestMethodConfig", Pointer(&VALUES)),
    ("sourceIPConfig", Pointer(&VALUES)),
    ("queryStringConfig", Pointer(&Struct(&[("values", Slice(&QUERY_PAIR))]))),
]);

const VALUES: GoType = Struct(&[("values", TEXTS)]);
const PATTERNS: GoType = Struct(&[("values", TEXTS), ("regexValues", TEXTS)]);
const HEADER: GoType = Struct(&[("values", TEXTS), ("regexValues", TEXTS), ("httpHeaderName", Text)]);
const QUERY_PAIR: GoType = Struct(&[("key", OPTIONAL_TEXT), ("value", Text)]);
