//! How a YAML document is written: the bytes of each key and value, their style, and their anchors.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, Span, StrInput, StructureStyle};

/// The anchor id that the parser gives a value without an anchor.
const NO_ANCHOR: usize = 0;

pub(super) struct Layout {
    pub(super) documents: Vec<Written>,
    /// For each scalar with a `${VAR}`, whether it is written without quotes, and so may become a number.
    pub(super) is_bare: HashMap<String, bool>,
}

/// A value as it is written.
pub(super) struct Written {
    /// Without its anchor, its tag and the header of a block scalar.
    pub(super) bytes: Range<usize>,
    pub(super) anchor: Option<usize>,
    pub(super) shape: Shape,
}

pub(super) enum Shape {
    /// A scalar that another can take the place of. It has no tag, and is neither a block nor left out.
    Word,
    OtherScalar,
    Alias(usize),
    Map(Collection),
    List(Collection),
}

pub(super) struct Collection {
    pub(super) is_flow: bool,
    pub(super) entries: Vec<Entry>,
}

/// A member of a map, or an item of a list.
pub(super) struct Entry {
    /// The bytes of its key or its dash. An item in flow style has neither, so there they are empty.
    pub(super) head: Range<usize>,
    pub(super) key: Option<String>,
    pub(super) value: Written,
}

impl Written {
    pub(super) fn entries(&self) -> &[Entry] {
        match &self.shape {
            Shape::Map(collection) | Shape::List(collection) => &collection.entries,
            _ => &[],
        }
    }
}

impl Layout {
    /// The text must have been read before, which limits its depth and the comments that touch a value.
    pub(super) fn of(text: &str) -> Option<Self> {
        let read = |parsable| Reader::read(text, &without_touching_comments(parsable)?);
        Reader::read(text, text)
            .or_else(|| read(text.to_owned()))
            .or_else(|| read(without_braces_of_variables(text)))
    }
}

/// kubectl takes `"x"# comment` and `---# comment`, but the parser does not, so it gets spaces in their place.
fn without_touching_comments(mut text: String) -> Option<String> {
    loop {
        let error = || Parser::new_from_str(&text).find_map(Result::err);
        let start = if text.starts_with("---#") {
            "---".len()
        } else if let Some(error) =
            error().filter(|error| matches!(error.kind(), ErrorKind::CommentNotSeparated))
        {
            error.marker().byte_offset()?
        } else {
            return Some(text);
        };
        let length =
            text.get(start..).filter(|rest| rest.starts_with('#'))?.split(['\n', '\r']).next()?.len();
        text.replace_range(start..start + length, &" ".repeat(length));
    }
}

/// A variable's braces would end a flow collection, as in `[${A}]`. Every other byte keeps its place.
fn without_braces_of_variables(text: &str) -> String {
    let mut parts = text.split("${");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |masked, part| masked + "$_" + &part.replacen('}', "_", 1))
}

struct Reader<'t> {
    text: &'t str,
    parser: Parser<'t, StrInput<'t>>,
    is_bare: HashMap<String, bool>,
}

impl<'t> Reader<'t> {
    fn read(text: &'t str, parsable: &'t str) -> Option<Layout> {
        let mut options = Options::default();
        options.set_emit_comments(false);
        let parser = Parser::new_from_str_with_options(parsable, options);
        let mut reader = Self { text, parser, is_bare: HashMap::new() };
        let (mut documents, mut from) = (Vec::new(), 0);
        loop {
            match reader.next()? {
                (Event::StreamEnd { .. }, _) => return Some(Layout { documents, is_bare: reader.is_bare }),
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, span) => {
                    let document = reader.value(&event, span, from)?;
                    from = document.bytes.end;
                    documents.extend(
                        Some(document).filter(|document| !matches!(document.shape, Shape::OtherScalar)),
                    );
                }
            }
        }
    }

    fn next(&mut self) -> Option<(Event<'t>, Span)> {
        self.parser.next_event()?.ok()
    }

    /// `from` is the end of the key or dash that the value belongs to.
    fn value(&mut self, event: &Event, span: Span, from: usize) -> Option<Written> {
        let mut bytes = span.byte_range()?;
        let (shape, anchor) = match event {
            Event::Alias { anchor_id, .. } => (Shape::Alias(*anchor_id), NO_ANCHOR),
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.note_variable(self.unmasked(value, *style, &bytes)?, *style);
                let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
                let is_left_out = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                if is_left_out && *anchor_id == NO_ANCHOR && tag.is_none() {
                    bytes.end = self.past_colon(from)?;
                } else if is_block || is_left_out {
                    bytes.end = self.end_before_next_line(bytes.end)?.max(from);
                }
                let is_word = !is_block && !is_left_out && tag.is_none();
                (if is_word { Shape::Word } else { Shape::OtherScalar }, *anchor_id)
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                (Shape::List(self.collection(*style, false, from, &mut bytes)?), *anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                (Shape::Map(self.collection(*style, true, from, &mut bytes)?), *anchor_id)
            }
            _ => return None,
        };
        Some(Written { bytes, anchor: (anchor != NO_ANCHOR).then_some(anchor), shape })
    }

    /// Reads the entries, and extends `bytes` to their end.
    fn collection(
        &mut self,
        style: StructureStyle,
        has_keys: bool,
        from: usize,
        bytes: &mut Range<usize>,
    ) -> Option<Collection> {
        let is_flow = style == StructureStyle::Flow;
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            let (mut event, mut span) = self.next()?;
            let here = span.byte_range()?;
            let last_end = entries.last().map_or(from, |entry| entry.value.bytes.end);
            let (head, key) = match &event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    bytes.end = if is_flow { here.start + 1 } else { last_end };
                    return Some(Collection { is_flow, entries });
                }
                Event::Scalar { value, style, .. } if has_keys => {
                    (here.clone(), Some(self.unmasked(value, *style, &here)?))
                }
                _ if has_keys => (here, None),
                _ if is_flow => (here.start..here.start, None),
                _ => (self.dash_after(last_end)?, None),
            };
            if has_keys {
                (event, span) = self.next()?;
            }
            entries.push(Entry { value: self.value(&event, span, head.end)?, head, key });
        }
    }

    /// A scalar's text, with the braces that were masked for the parser.
    fn unmasked(&self, value: &str, style: ScalarStyle, bytes: &Range<usize>) -> Option<String> {
        let written = self.text.get(bytes.clone())?;
        Some(match style {
            _ if !value.contains("$_") || !written.contains("${") => value.to_owned(),
            ScalarStyle::Plain { .. } => written.to_owned(),
            _ => written.trim_matches(['"', '\'']).to_owned(),
        })
    }

    fn note_variable(&mut self, text: String, style: ScalarStyle) {
        if text.contains("${") {
            *self.is_bare.entry(text).or_insert(true) &= matches!(style, ScalarStyle::Plain { .. });
        }
    }

    /// A value that is left out ends with the colon of its key, if there is one.
    fn past_colon(&self, key_end: usize) -> Option<usize> {
        let rest = self.text.get(key_end..)?.trim_start_matches([' ', '\t']).strip_prefix(':');
        Some(rest.map_or(key_end, |rest| self.text.len() - rest.len()))
    }

    /// The parser lets some scalars reach into the indentation of the next line.
    fn end_before_next_line(&self, end: usize) -> Option<usize> {
        let text = self.text.get(..end)?.trim_end_matches(' ');
        Some(text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).map_or(end, str::len))
    }

    /// The parser does not say where the dash of an item is.
    fn dash_after(&self, from: usize) -> Option<Range<usize>> {
        let (mut at, mut is_in_comment) = (from, false);
        for word in self.text.get(from..)?.split_inclusive(|c: char| c.is_ascii_whitespace()) {
            if !is_in_comment && word.trim_end() == "-" {
                return Some(at..at + 1);
            }
            is_in_comment = (is_in_comment || word.starts_with('#')) && !word.ends_with(['\n', '\r']);
            at += word.len();
        }
        None
    }
}
