//! Writes the manifests back, with their changes.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::change::Change;
use super::document::{self, Rewritten};
use crate::common::{Notice, NoticeKind};
use crate::objects::placeholder;
use crate::sources::Source;

/// Writes one YAML stream. What no policy changed goes through as it was written.
pub(super) fn write<'r>(
    sources: impl Iterator<Item = &'r Arc<Source>>,
    changes: &[Change],
    variables: &[(String, String)],
    notices: &mut Vec<Notice>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut by_document: HashMap<_, Vec<_>> = HashMap::new();
    for change in changes {
        by_document
            .entry((Arc::as_ptr(&change.object.source), change.object.place.document_line))
            .or_default()
            .push(change);
    }
    let mut documents = Vec::new();
    for source in sources {
        for chunk in tidegate_yaml::chunks(&placeholder::substitute(&source.text, variables)) {
            let changes =
                by_document.get(&(Arc::as_ptr(source), chunk.first_line)).map_or(&[][..], Vec::as_slice);
            documents.extend(rewritten(chunk.text, changes, notices)?);
        }
    }
    for (index, text) in documents.iter().enumerate() {
        // kubectl takes a stream that begins with a brace for JSON, which has no `---`.
        let looks_like_json = documents.len() > 1 && text.trim_start().starts_with('{');
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if (index > 0 || looks_like_json) && !text.starts_with("---") {
            write!(out, "---{line_break}")?;
        }
        write!(out, "{text}{}", if text.ends_with('\n') { "" } else { line_break })?;
    }
    Ok(())
}

fn rewritten(text: &str, changes: &[&Change], notices: &mut Vec<Notice>) -> Result<Vec<String>> {
    let parts = json_run(text).unwrap_or_else(|| vec![text]);
    let Some(Change { object: first, .. }) = changes.first() else {
        return Ok(parts.into_iter().map(str::to_owned).collect());
    };
    let mut values = Value::from(document::values(text)?);
    for Change { object, after, .. } in changes {
        values
            .pointer_mut(&object.place.pointer)
            .context("an object is not where it was read")?
            .clone_from(after);
    }
    let values = values.as_array().map_or(&[][..], Vec::as_slice);
    let values_of_parts = values.chunks(if parts.len() > 1 { 1 } else { values.len().max(1) });
    let rewrite = |(part, after)| {
        let advice = || format!("{}: cannot write the change; use `--patch`", first.origin());
        Ok(match document::rewrite(part, after).with_context(advice)? {
            Rewritten::Edited(text) => text,
            Rewritten::Anew(text) => {
                let message =
                    "the document could not be edited in place, so it lost its comments and anchors";
                notices.push(first.notice(NoticeKind::Warning, message));
                text
            }
        })
    };
    parts.into_iter().zip(values_of_parts).map(rewrite).collect()
}

/// A run of JSON objects is not YAML, so each must become a document. Returns `None` for any other text.
fn json_run(text: &str) -> Option<Vec<&str>> {
    text.trim_start().starts_with('{').then_some(())?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut parts, mut start) = (Vec::new(), 0);
    while let Some(value) = stream.next() {
        value.ok()?;
        parts.push(text.get(start..stream.byte_offset())?.trim_start());
        start = stream.byte_offset();
    }
    (parts.len() > 1).then_some(parts)
}
