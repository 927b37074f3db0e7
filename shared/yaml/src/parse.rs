//! Builds [`Node`]s from the parser's events, within limits.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use granit_parser::{ErrorKind, Event, Marker, Options, Parser, ScalarStyle, StrInput, Tag};
use serde_json::Value;

use crate::repeats::{self, RepeatedKey};
use crate::{Chunk, Content, Error, Member, Node, Position, scalar};

/// The largest document. One object cannot pass 3 MiB in a cluster, but a `List` holds many.
pub const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// The deepest nesting. With the request around it, an object stays within what a module reads.
pub const MAX_DEPTH: usize = 100;
/// The most that a document's aliases may expand to, counting each node as 16 bytes and its text.
pub const MAX_ALIASED_BYTES: usize = 8 << 20;

/// Each comment that touches the value before it costs another pass over its document.
const MAX_TOUCHING_COMMENTS: usize = 100;
const NODE_BYTES: usize = 16;
/// The anchor id that the parser gives a node without an anchor.
const NO_ANCHOR: usize = 0;

/// What one document's text holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Parsed {
    /// Its values: none if it is empty, and several if it is a run of JSON objects.
    pub values: Vec<Node>,
    /// The keys that are written twice in one mapping, with different values.
    pub repeated_keys: Vec<RepeatedKey>,
}

pub(crate) fn values_in(chunk: Chunk) -> Result<Parsed, Error> {
    let start = Position { line: chunk.first_line, column: 1 };
    if chunk.text.len() > MAX_DOCUMENT_BYTES {
        return Err(fault(start, format!("the document is larger than {} MiB", MAX_DOCUMENT_BYTES >> 20)));
    }
    let mut all = Parsed::default();
    for part in split_json_run(chunk).unwrap_or_else(|| vec![chunk]) {
        let Parsed { values, repeated_keys } = with_comments_set_apart(part)?;
        all.values.extend(values);
        all.repeated_keys.extend(repeated_keys);
    }
    Ok(all)
}

/// kubectl reads JSON objects that follow one another, as `jq` prints them. YAML has no such form,
/// so each becomes a chunk of its own. Returns `None` if the text is not JSON.
fn split_json_run(chunk: Chunk<'_>) -> Option<Vec<Chunk<'_>>> {
    if !chunk.text.trim_start().starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(chunk.text).into_iter::<serde::de::IgnoredAny>();
    let (mut values, mut start, mut first_line) = (Vec::new(), 0, chunk.first_line);
    while let Some(value) = stream.next() {
        value.ok()?;
        let text = chunk.text.get(start..stream.byte_offset())?;
        values.push(Chunk { text, first_line });
        first_line += text.matches('\n').count();
        start = stream.byte_offset();
    }
    Some(values)
}

/// kubectl takes `"x"# comment`. The parser wants a space there, so each one that it asks for is added.
fn with_comments_set_apart(chunk: Chunk) -> Result<Parsed, Error> {
    let mut text = Cow::Borrowed(chunk.text);
    let mut spaces_added = 0;
    loop {
        let mut builder = Builder::new(Chunk { text: &text, ..chunk });
        let parsed = builder.documents();
        let touching_comment = builder.touching_comment.filter(|_| spaces_added < MAX_TOUCHING_COMMENTS);
        drop(builder);
        let Some((before, comment)) = touching_comment.and_then(|at| text.split_at_checked(at)) else {
            return parsed;
        };
        text = format!("{before} {comment}").into();
        spaces_added += 1;
    }
}

struct Anchored {
    node: Node,
    bytes: usize,
}

struct Builder<'t> {
    parser: Parser<'t, StrInput<'t>>,
    first_line: usize,
    anchors: HashMap<usize, Anchored>,
    /// The size of the tree so far, in the measure of [`MAX_ALIASED_BYTES`].
    bytes: usize,
    /// How much of that was copied for anchors and aliases.
    copied_bytes: usize,
    repeated_keys: Vec<RepeatedKey>,
    /// The byte at which the parser stopped, if that was for a comment with no space before it.
    touching_comment: Option<usize>,
}

impl<'t> Builder<'t> {
    fn new(chunk: Chunk<'t>) -> Self {
        let mut as_kubectl = Options::default();
        as_kubectl.block_scalar_eof_without_line_feed = true;
        as_kubectl.set_emit_comments(false);
        Self {
            parser: Parser::new_from_str_with_options(chunk.text, as_kubectl),
            first_line: chunk.first_line,
            anchors: HashMap::new(),
            bytes: 0,
            copied_bytes: 0,
            repeated_keys: Vec::new(),
            touching_comment: None,
        }
    }

    fn documents(&mut self) -> Result<Parsed, Error> {
        let mut values = Vec::new();
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => {
                    return Ok(Parsed { values, repeated_keys: std::mem::take(&mut self.repeated_keys) });
                }
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, position) => {
                    let node = self.node(event, position, 0)?;
                    if !matches!(node.content, Content::Scalar(Value::Null)) {
                        values.push(node);
                    }
                }
            }
        }
    }

    fn position(&self, marker: &Marker) -> Position {
        Position { line: self.first_line + marker.line().saturating_sub(1), column: marker.col() + 1 }
    }

    fn next(&mut self) -> Result<(Event<'t>, Position), Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.position(&span.start))),
            Some(Err(error)) => {
                if matches!(error.kind(), ErrorKind::CommentNotSeparated) {
                    self.touching_comment = error.marker().byte_offset();
                }
                Err(fault(self.position(error.marker()), error.info()))
            }
            None => Err(fault(Position { line: self.first_line, column: 1 }, "the document ends early")),
        }
    }

    fn node(&mut self, event: Event<'t>, position: Position, depth: usize) -> Result<Node, Error> {
        within_depth(depth, position)?;
        let bytes_before = self.bytes;
        self.bytes += NODE_BYTES;
        let (content, anchor) = match event {
            Event::Alias { anchor_id: anchor, .. } => return self.alias(anchor, position, depth),
            Event::Scalar { value: text, style, anchor_id: anchor, tag, .. } => {
                self.bytes += text.len();
                (Content::Scalar(scalar_value(text.into_owned(), style, tag.as_deref(), position)?), anchor)
            }
            Event::SequenceStart { anchor_id: anchor, .. } => (Content::List(self.items(depth)?), anchor),
            Event::MappingStart { anchor_id: anchor, .. } => (Content::Map(self.members(depth)?), anchor),
            _ => return Err(fault(position, "expected a value")),
        };
        let node = Node { position, content };
        if anchor != NO_ANCHOR {
            let bytes = self.bytes - bytes_before;
            self.count_copy(bytes, position)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), bytes });
        }
        Ok(node)
    }

    fn count_copy(&mut self, bytes: usize, position: Position) -> Result<(), Error> {
        self.copied_bytes += bytes;
        if self.copied_bytes > MAX_ALIASED_BYTES {
            return Err(fault(
                position,
                format!("anchors and aliases expand to more than {} MiB", MAX_ALIASED_BYTES >> 20),
            ));
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, position: Position, depth: usize) -> Result<Node, Error> {
        let Anchored { node, bytes } =
            self.anchors.get(&anchor).ok_or_else(|| fault(position, "an alias refers to itself"))?;
        within_depth(depth + height(node), position)?;
        let (node, bytes) = (node.clone(), *bytes);
        self.bytes += bytes;
        self.count_copy(bytes, position)?;
        Ok(node)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Node>, Error> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(items),
                (event, position) => items.push(self.node(event, position, depth + 1)?),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Result<Vec<Member>, Error> {
        let (mut members, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, position) = self.next()?;
            let is_merge = match &event {
                Event::MappingEnd { .. } => {
                    return Ok(repeats::last_of_each_key(members, &merged, &mut self.repeated_keys));
                }
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } => value == "<<",
                _ => false,
            };
            let key = match self.node(event, position, depth + 1)?.content {
                Content::Scalar(Value::String(key)) => key,
                Content::Scalar(other) => other.to_string(),
                _ => {
                    return Err(fault(
                        position,
                        "a key must be a string; if this is a template, render it first",
                    ));
                }
            };
            let (event, value_position) = self.next()?;
            let value = self.node(event, value_position, depth + 1)?;
            if is_merge {
                let start = members.len();
                merge(value, &mut members)?;
                merged.push(start..members.len());
            } else {
                members.push(Member { key, position, value });
            }
        }
    }
}

fn within_depth(depth: usize, position: Position) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        Err(fault(position, format!("nesting is deeper than {MAX_DEPTH} levels")))
    } else {
        Ok(())
    }
}

fn height(node: &Node) -> usize {
    let children = node.items().iter().chain(node.members().iter().map(|member| &member.value));
    children.map(|child| height(child) + 1).max().unwrap_or(0)
}

/// As in kubectl, a merge overrides the keys before it, and of several sources the first wins.
fn merge(source: Node, members: &mut Vec<Member>) -> Result<(), Error> {
    match source.content {
        Content::Map(merged) => members.extend(merged),
        Content::List(sources) => sources.into_iter().rev().try_for_each(|source| merge(source, members))?,
        Content::Scalar(_) => return Err(fault(source.position, "`<<` needs a mapping, or a list of them")),
    }
    Ok(())
}

fn scalar_value(
    text: String,
    style: ScalarStyle,
    tag: Option<&Tag>,
    position: Position,
) -> Result<Value, Error> {
    let resolves = match tag.map(|tag| (tag.handle() == "tag:yaml.org,2002:", tag.suffix())) {
        Some((true, "binary")) => {
            let encoded: String = text.split_whitespace().collect();
            let bytes =
                BASE64_STANDARD.decode(encoded).map_err(|_| fault(position, "`!!binary` needs base64"))?;
            return Ok(String::from_utf8_lossy(&bytes).into());
        }
        Some((true, "int" | "float" | "bool" | "null")) => true,
        Some(_) => false,
        None => matches!(style, ScalarStyle::Plain { .. }),
    };
    Ok(resolves.then(|| scalar::resolve(&text)).flatten().unwrap_or(Value::String(text)))
}

fn fault(position: Position, message: impl Into<String>) -> Error {
    Error::Syntax { position, message: message.into() }
}
