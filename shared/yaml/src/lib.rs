//! Reads and writes YAML the way kubectl does.
//!
//! kubectl reads YAML 1.1: `yes` is a boolean, `0755` is octal, and `<<` merges. It cuts a file into
//! documents at `---` lines before parsing, so a fault in one document leaves the others readable.
//!
//! ```
//! let value: serde_json::Value = tidegate_yaml::from_str("{mode: 0644, enabled: yes}")?;
//! assert_eq!(value, serde_json::json!({"mode": 420, "enabled": true}));
//! # Ok::<(), tidegate_yaml::Error>(())
//! ```

mod node;
mod parse;
mod repeats;
mod scalar;
mod split;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use node::{Content, Member, Node, Position};
pub use parse::{MAX_ALIASED_BYTES, MAX_DEPTH, MAX_DOCUMENT_BYTES, Parsed};
pub use repeats::RepeatedKey;
pub use split::{Chunk, chunks};

/// Why YAML could not be read or written. A syntax error never quotes the text, which may be a Secret.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text is not YAML, or is beyond a limit.
    #[error("line {}, column {}: {message}", position.line, position.column)]
    Syntax {
        /// Where reading stopped.
        position: Position,
        /// What is wrong.
        message: String,
    },
    /// One document was expected.
    #[error("expected one YAML document, found {0}")]
    NotOneDocument(usize),
    /// The document does not have the expected fields.
    #[error(transparent)]
    Shape(#[from] serde_json::Error),
    /// The value has no YAML form.
    #[error("cannot write YAML: {0}")]
    Write(String),
}

/// Reads every document that is not empty.
pub fn from_stream<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    for chunk in chunks(text) {
        for node in chunk.parse()? {
            values.push(serde_json::from_value(serde_json::to_value(node)?)?);
        }
    }
    Ok(values)
}

/// Reads one document. An empty text is `null`.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let mut documents = from_stream::<serde_json::Value>(text)?;
    if documents.len() > 1 {
        return Err(Error::NotOneDocument(documents.len()));
    }
    Ok(serde_json::from_value(documents.pop().unwrap_or_default())?)
}

/// Writes one document that reads back as the same value.
pub fn to_string(value: &impl Serialize) -> Result<String, Error> {
    let value = serde_json::to_value(value)?;
    serde_saphyr::to_string(&scalar::Unambiguous(&value)).map_err(|error| Error::Write(error.to_string()))
}
