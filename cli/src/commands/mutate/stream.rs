//! Writes the manifests back, with their changes.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use tidegate_yaml::Chunk;

use super::change::Change;
use crate::objects::placeholder;
use crate::sources::Source;

/// Writes one YAML stream. A document that no policy changed goes through as it was written.
pub(super) fn write<'r>(
    sources: impl Iterator<Item = &'r Arc<Source>>,
    changes: &[Change],
    variables: &[(String, String)],
    out: &mut dyn Write,
) -> Result<()> {
    let mut by_document: HashMap<_, Vec<_>> = HashMap::new();
    for change in changes {
        by_document
            .entry((Arc::as_ptr(&change.object.source), change.object.place.document_line))
            .or_default()
            .push(change);
    }
    let mut is_first = true;
    for source in sources {
        for chunk in tidegate_yaml::chunks(&placeholder::substitute(&source.text, variables)) {
            let changes =
                by_document.get(&(Arc::as_ptr(source), chunk.first_line)).map_or(&[][..], Vec::as_slice);
            for text in rewritten(chunk, changes)? {
                let needs_separator = !std::mem::take(&mut is_first) && !text.starts_with("---");
                write!(
                    out,
                    "{}{text}{}",
                    if needs_separator { "---\n" } else { "" },
                    if text.ends_with('\n') { "" } else { "\n" }
                )?;
            }
        }
    }
    Ok(())
}

fn rewritten(chunk: Chunk, changes: &[&Change]) -> Result<Vec<String>> {
    // A run of JSON objects is not YAML, so it cannot go into the stream as it is.
    let is_json_stream =
        || chunk.text.trim_start().starts_with('{') && chunk.parse().is_ok_and(|values| values.len() > 1);
    if changes.is_empty() && !is_json_stream() {
        return Ok(vec![chunk.text.to_owned()]);
    }
    let mut values = serde_json::to_value(placeholder::parse_with_variables(chunk)?)?;
    for Change { object, after, .. } in changes {
        values
            .pointer_mut(&object.place.pointer)
            .context("an object is not where it was read")?
            .clone_from(after);
    }
    Ok(values.as_array().into_iter().flatten().map(tidegate_yaml::to_string).collect::<Result<_, _>>()?)
}
