//! What any stage has to say about the run itself.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tidegate_yaml::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NoticeKind {
    /// Something could not be read or run.
    Failure,
    /// A folder that nobody named could not be rendered. It fails only a strict run.
    Unrendered,
    /// The run may not mean what its reader thinks.
    Warning,
    Info,
}

/// Something about the run itself, not about an object's content.
#[derive(Debug)]
pub(crate) struct Notice {
    pub(crate) kind: NoticeKind,
    pub(crate) file: Option<PathBuf>,
    pub(crate) position: Option<Position>,
    pub(crate) message: String,
}

impl Notice {
    pub(crate) fn general(kind: NoticeKind, message: impl Into<String>) -> Self {
        Self { kind, file: None, position: None, message: message.into() }
    }

    pub(crate) fn about(kind: NoticeKind, file: &Path, message: impl Into<String>) -> Self {
        Self { file: Some(file.to_owned()), ..Self::general(kind, message) }
    }

    /// The message, after its place if it has one.
    pub(crate) fn described(&self) -> String {
        match (&self.file, self.position) {
            (Some(file), Some(Position { line, column })) => {
                format!("{}:{line}:{column}: {}", file.display(), self.message)
            }
            (Some(file), None) => format!("{}: {}", file.display(), self.message),
            (None, _) => self.message.clone(),
        }
    }
}
