//! Changes the values of a YAML document, and leaves every other byte as it was written.
//!
//! YAML has more forms than this knows, so the caller reads the result back.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Value};

use super::alignment::Alignment;
use super::layout::{Collection, Entry, Shape, Written};
use super::notation::{Notation, is_block};

const MERGE_KEY: &str = "<<";

/// A new member of a map, or a new item of a list.
type Added<'v> = (Option<&'v str>, &'v Value);

/// What becomes of the entries of a map or a list.
struct Plan<'v> {
    fates: Vec<Fate<'v>>,
    added: Vec<Added<'v>>,
    /// How many of the entries come before those that are added.
    added_at: usize,
}

enum Fate<'v> {
    Becomes { before: &'v Value, after: &'v Value },
    Stays,
    Goes,
}

struct Editor<'a> {
    text: &'a str,
    notation: &'a Notation<'a>,
    replacements: Vec<(Range<usize>, String)>,
    /// What each changed anchor holds now. It is `None` if the anchor is gone.
    changed_anchors: HashMap<usize, Option<&'a Value>>,
}

/// `before` is what the documents say, and `after` what they shall say.
pub(super) fn edited(
    text: &str,
    documents: &[Written],
    before: &[Value],
    after: &[Value],
    notation: &Notation,
) -> Option<String> {
    let mut editor = Editor { text, notation, replacements: Vec::new(), changed_anchors: HashMap::new() };
    for (document, (before, after)) in documents.iter().zip(before.iter().zip(after)) {
        editor.edit(document, before, after).then_some(())?;
    }
    editor.replacements.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let (mut edited, mut done) = (String::new(), 0);
    for (bytes, replacement) in &editor.replacements {
        edited.extend([text.get(done..bytes.start)?, replacement]);
        done = bytes.end;
    }
    Some(edited + text.get(done..)?)
}

impl<'a> Editor<'a> {
    /// Returns `false`, and edits nothing, if the value has to be written anew.
    fn edit(&mut self, written: &Written, before: &'a Value, after: &'a Value) -> bool {
        let is_done = match (&written.shape, before, after) {
            (Shape::Alias(anchor), ..) => {
                self.changed_anchors.get(anchor).unwrap_or(&Some(before)) == &Some(after)
            }
            (Shape::Map(map), Value::Object(old), Value::Object(new)) => {
                self.carry_out(written, map, &self.plan_map(map, old, new))
            }
            (Shape::List(list), Value::Array(old), Value::Array(new)) => {
                self.carry_out(written, list, &plan_list(old, new))
            }
            (Shape::Word, ..) if before != after && !is_block(after) => {
                let old = self.text.get(written.bytes.clone()).unwrap_or_default();
                self.replacements.push((written.bytes.clone(), self.notation.quoted_like(old, after)));
                true
            }
            _ => before == after,
        };
        if let Some(anchor) = written.anchor.filter(|_| before != after) {
            self.changed_anchors.insert(anchor, Some(after));
        }
        is_done
    }

    fn plan_map(
        &self,
        map: &Collection,
        before: &'a Map<String, Value>,
        after: &'a Map<String, Value>,
    ) -> Plan<'a> {
        let last_entry_of: HashMap<_, _> = map
            .entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((entry.key.as_deref()?, index)))
            .collect();
        let is_merge = |entry: &Entry| entry.key.as_deref() == Some(MERGE_KEY);
        // A merge can neither take a key away, nor hold on to what its anchor used to be.
        let keeps_merges = before.keys().all(|key| after.contains_key(key))
            && !map.entries.iter().any(|entry| is_merge(entry) && self.has_changed_alias(&entry.value));
        let fate = |(index, entry): (usize, &Entry)| {
            let key = entry.key.as_deref().unwrap_or_default();
            match (before.get(key), after.get(key)) {
                _ if is_merge(entry) && !keeps_merges => Fate::Goes,
                (Some(before), Some(after)) if last_entry_of.get(key) == Some(&index) => {
                    Fate::Becomes { before, after }
                }
                (Some(_), None) => Fate::Goes,
                _ => Fate::Stays,
            }
        };
        let has_dropped_merge = !keeps_merges && map.entries.iter().any(is_merge);
        let added = after.iter().filter(|(key, value)| {
            !last_entry_of.contains_key(key.as_str())
                && (has_dropped_merge || before.get(*key) != Some(value))
        });
        Plan {
            fates: map.entries.iter().enumerate().map(fate).collect(),
            added: added.map(|(key, value)| (Some(key.as_str()), value)).collect(),
            added_at: map.entries.len(),
        }
    }

    fn has_changed_alias(&self, written: &Written) -> bool {
        matches!(written.shape, Shape::Alias(anchor) if self.changed_anchors.contains_key(&anchor))
            || written.entries().iter().any(|entry| self.has_changed_alias(&entry.value))
    }

    fn carry_out(&mut self, written: &Written, collection: &Collection, plan: &Plan<'a>) -> bool {
        let Collection { is_flow, entries } = collection;
        let first_kept = plan.fates.iter().position(|fate| !matches!(fate, Fate::Goes));
        if first_kept.is_none() && !entries.is_empty() {
            return false;
        }
        for (index, (entry, fate)) in entries.iter().zip(&plan.fates).enumerate() {
            match *fate {
                Fate::Becomes { before, after } => {
                    if !self.edit(&entry.value, before, after) {
                        self.write_anew(entry, after, *is_flow);
                    }
                }
                Fate::Stays => {}
                Fate::Goes => self.remove(collection, index, first_kept > Some(index)),
            }
            if index + 1 == plan.added_at {
                self.add_after(entry, &plan.added, *is_flow);
            }
        }
        if plan.added_at == 0 {
            self.add_first(written, collection, &plan.added);
        }
        true
    }

    fn write_anew(&mut self, entry: &Entry, value: &Value, is_flow: bool) {
        self.forget_anchors(&entry.value);
        let (has_key, old) = (entry.key.is_some(), entry.head.end..entry.value.bytes.end);
        if is_flow {
            let colon = if has_key { ": " } else { "" };
            return self.replacements.push((old, colon.to_owned() + &self.notation.flow(value)));
        }
        let indent = self.line_before(entry.head.start).len() + 2;
        let block = self.notation.block(value, indent);
        if has_key && is_block(value) {
            // A comment stays on the line of its key.
            let end = self.line_end(old.end);
            self.replacements
                .extend([(old, ":".to_owned()), (end..end, self.notation.new_line(indent) + &block)]);
        } else {
            self.replacements.push((old, format!("{} {block}", if has_key { ":" } else { "" })));
        }
    }

    /// In flow style an entry takes the comma before it along, unless it `is_leading`.
    fn remove(&mut self, Collection { is_flow, entries }: &Collection, index: usize, is_leading: bool) {
        let Some(Entry { head, value, .. }) = entries.get(index) else { return };
        self.forget_anchors(value);
        let bytes = if !is_flow {
            let before = self.text.get(..head.start).unwrap_or_default().trim_end_matches(' ');
            let previous_line = before.strip_suffix("\r\n").or_else(|| before.strip_suffix('\n'));
            Some(previous_line.unwrap_or(before).len()..self.line_end(value.bytes.end))
        } else if is_leading {
            entries.get(index + 1).map(|next| head.start..next.head.start)
        } else {
            entries.get(index.saturating_sub(1)).map(|previous| previous.value.bytes.end..value.bytes.end)
        };
        self.replacements.extend(bytes.map(|bytes| (bytes, String::new())));
    }

    fn add_after(&mut self, entry: &Entry, added: &[Added], is_flow: bool) {
        for &added in added {
            let end = if is_flow { entry.value.bytes.end } else { self.line_end(entry.value.bytes.end) };
            let (separator, text) = self.beside(entry, added, is_flow);
            self.replacements.push((end..end, separator + &text));
        }
    }

    fn add_first(&mut self, written: &Written, collection: &Collection, added: &[Added]) {
        let Some(first) = collection.entries.first() else {
            let texts: Vec<_> =
                added.iter().map(|&(key, value)| self.notation.flow_entry(key, value)).collect();
            let inside = written.bytes.start + 1;
            return self.replacements.push((inside..inside, texts.join(", ")));
        };
        for &added in added {
            let (separator, text) = self.beside(first, added, collection.is_flow);
            self.replacements.push((first.head.start..first.head.start, text + &separator));
        }
    }

    /// What parts a new entry from its neighbour, and the entry's text.
    fn beside(&self, neighbour: &Entry, (key, value): Added, is_flow: bool) -> (String, String) {
        if !is_flow {
            let indent = self.line_before(neighbour.head.start).len();
            return (self.notation.new_line(indent), self.notation.block_entry(key, value, indent));
        }
        let before = self.text.get(..neighbour.head.start).unwrap_or_default();
        let starts_a_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
        let space = if starts_a_line {
            self.notation.new_line(0) + self.line_before(before.len())
        } else {
            " ".to_owned()
        };
        (format!(",{space}"), self.notation.flow_entry(key, value))
    }

    fn forget_anchors(&mut self, written: &Written) {
        self.changed_anchors.extend(written.anchor.map(|anchor| (anchor, None)));
        written.entries().iter().for_each(|entry| self.forget_anchors(&entry.value));
    }

    /// The part of its line that lies before a byte.
    fn line_before(&self, at: usize) -> &str {
        self.text.get(..at).and_then(|before| before.rsplit(['\n', '\r']).next()).unwrap_or_default()
    }

    fn line_end(&self, at: usize) -> usize {
        self.text
            .get(at..)
            .and_then(|rest| rest.find(['\n', '\r']))
            .map_or(self.text.len(), |length| at + length)
    }
}

fn plan_list<'v>(before: &'v [Value], after: &'v [Value]) -> Plan<'v> {
    let Alignment { successors, added } = Alignment::of(before, after);
    let fate = |(before, successor): (_, Option<_>)| {
        successor.map_or(Fate::Goes, |after| Fate::Becomes { before, after })
    };
    Plan {
        fates: before.iter().zip(successors).map(fate).collect(),
        added_at: added.start,
        added: after.get(added).unwrap_or_default().iter().map(|item| (None, item)).collect(),
    }
}
