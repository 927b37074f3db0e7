//! The pieces that parsed JSON is kept as.

/// A scalar, a key, or the head of a container. A container's `span` counts it and all within it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'t> {
    Null,
    Bool(bool),
    Int(i64),
    BigInt(u64),
    Float(f64),
    Text(&'t str),
    Unescaped(Box<str>),
    List { span: usize },
    Object { span: usize },
}

impl Token<'_> {
    pub(super) fn span(&self) -> usize {
        match self {
            Self::List { span } | Self::Object { span } => *span,
            _ => 1,
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Unescaped(text) => Some(text),
            _ => None,
        }
    }
}
