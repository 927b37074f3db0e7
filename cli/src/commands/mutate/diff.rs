//! Writes a change as a unified diff.
//!
//! Its context is the way to each changed field, and never the fields beside it: any of them may be a secret.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, Value};
use similar::TextDiff;

use super::alignment::Alignment;
use super::change::Change;
use crate::report::escape;

/// Stands for list items that do not change.
const UNCHANGED: &str = "(unchanged)";

pub(super) fn write(change: &Change, out: &mut dyn Write) -> Result<()> {
    let [before, after] = differences(&change.before, &change.after);
    let (before, after) = (printable(&before)?, printable(&after)?);
    let name = escape::line(&format!("{} ({})", change.object.origin(), change.object.id));
    let diff = TextDiff::from_lines(&before, &after);
    Ok(write!(out, "{}", diff.unified_diff().context_radius(before.len()).header(&name, &name))?)
}

fn printable(value: &Value) -> Result<String> {
    Ok(tidegate_yaml::to_string(value)?
        .split_terminator('\n')
        .map(|line| escape::line(line) + "\n")
        .collect())
}

/// Both values without what they share, apart from the `name` of a map that changes.
fn differences(before: &Value, after: &Value) -> [Value; 2] {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => of_maps(before, after).map(Value::Object),
        (Value::Array(before), Value::Array(after)) => of_lists(before, after).map(Value::Array),
        _ => [before.clone(), after.clone()],
    }
}

fn of_maps(before: &Map<String, Value>, after: &Map<String, Value>) -> [Map<String, Value>; 2] {
    let (mut old, mut new) = (Map::new(), Map::new());
    for (key, was) in before {
        match after.get(key) {
            None => _ = old.insert(key.clone(), was.clone()),
            Some(now) if now != was || (key == "name" && was.is_string()) => {
                let [was, now] = differences(was, now);
                old.insert(key.clone(), was);
                new.insert(key.clone(), now);
            }
            Some(_) => {}
        }
    }
    let added = after.iter().filter(|(key, _)| !before.contains_key(*key));
    new.extend(added.map(|(key, value)| (key.clone(), value.clone())));
    [old, new]
}

fn of_lists(before: &[Value], after: &[Value]) -> [Vec<Value>; 2] {
    let Alignment { successors, added } = Alignment::of(before, after);
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for (was, successor) in before.iter().zip(successors) {
        let Some(now) = successor else {
            old.push(was.clone());
            continue;
        };
        let [was, now] = if was == now { [UNCHANGED; 2].map(Value::from) } else { differences(was, now) };
        old.push(was);
        new.push(now);
    }
    new.splice(added.start..added.start, after.get(added).unwrap_or_default().iter().cloned());
    [old, new]
}
