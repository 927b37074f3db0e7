//! `tidegate mutate`.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;
use similar::TextDiff;
use tidegate_yaml::Chunk;

use crate::args::MutateArgs;
use crate::input::{Object, Source, placeholder};
use crate::offline::{Outcome, Phase, Run};
use crate::report::{Exit, Located, Report};

/// An object, and what the policies made of it.
struct Change<'r> {
    object: &'r Object,
    before: Value,
    after: Value,
}

pub(super) fn run(args: &MutateArgs, out: &mut dyn Write) -> Result<Exit> {
    let mut notices = Vec::new();
    let run = Run::load(&args.run, &mut notices)?;
    let outcomes = run.admit(Phase::Mutating, false, &mut notices, |object, outcome| {
        let Outcome::Admitted(admitted) = outcome else { return Ok(None) };
        let change =
            admitted.mutated.as_deref().map(|mutated| Change::of(object, mutated.get())).transpose()?;
        Ok(Some((
            (object, Located::all(object, &admitted)?),
            change.filter(|change| change.before != change.after),
        )))
    })?;
    let (checked, changes): (Vec<_>, Vec<_>) = outcomes.into_iter().flatten().unzip();
    let changes: Vec<_> = changes.into_iter().flatten().collect();
    if args.diff {
        changes.iter().try_for_each(|change| change.write_diff(out))?;
    } else {
        let sources = run.input.groups.iter().flat_map(|group| &group.manifests.sources);
        write_documents(sources, &changes, &args.run.reading.variables, out)?;
    }
    notices.extend(run.left_out(&args.run.reading));
    let report = Report { checked, notices, ..Report::default() };
    report.write_aside()?;
    Ok(report.exit())
}

impl<'r> Change<'r> {
    fn of(object: &'r Object, mutated: &str) -> Result<Self> {
        let before = serde_json::from_str(object.json.get())?;
        Ok(Self { object, after: in_the_manner_of(&before, serde_json::from_str(mutated)?), before })
    }

    fn write_diff(&self, out: &mut dyn Write) -> Result<()> {
        let (before, after) =
            (tidegate_yaml::to_string(&self.before)?, tidegate_yaml::to_string(&self.after)?);
        let name =
            tidegate_rules::finding::Printable(&format!("{} ({})", self.object.origin(), self.object.id))
                .to_string();
        Ok(write!(out, "{}", TextDiff::from_lines(&before, &after).unified_diff().header(&name, &name))?)
    }
}

/// Keeps the author's order of keys, and each value that is filled in later.
fn in_the_manner_of(before: &Value, after: Value) -> Value {
    match (before, after) {
        (Value::String(text), _) if placeholder::is_in(text) => before.clone(),
        (Value::Object(written), Value::Object(mut members)) => {
            let kept = written.iter().filter_map(|(key, was)| {
                Some((key.clone(), in_the_manner_of(was, members.get_mut(key)?.take())))
            });
            let mut ordered: serde_json::Map<_, _> = kept.collect();
            ordered.extend(members.into_iter().filter(|(key, _)| !written.contains_key(key)));
            ordered.into()
        }
        (Value::Array(written), Value::Array(items)) if written.len() == items.len() => {
            written.iter().zip(items).map(|(was, item)| in_the_manner_of(was, item)).collect()
        }
        (_, after) => after,
    }
}

/// Writes one YAML stream. A document that no policy changed goes through as it was written.
fn write_documents<'r>(
    sources: impl Iterator<Item = &'r Arc<Source>>,
    changes: &[Change],
    variables: &[(String, String)],
    out: &mut dyn Write,
) -> Result<()> {
    let mut by_document: HashMap<_, Vec<_>> = HashMap::new();
    for change in changes {
        by_document
            .entry((Arc::as_ptr(&change.object.source), change.object.place.0))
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
    let mut values = serde_json::to_value(placeholder::parse(chunk)?)?;
    for Change { object, after, .. } in changes {
        values.pointer_mut(&object.place.1).context("an object is not where it was read")?.clone_from(after);
    }
    Ok(values.as_array().into_iter().flatten().map(tidegate_yaml::to_string).collect::<Result<_, _>>()?)
}
