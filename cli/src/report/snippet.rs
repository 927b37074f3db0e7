//! Draws a finding with its source line.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::renderer::DEFAULT_LINE_NUM_STYLE;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::Style;
use tidegate_rules::Severity;

use super::escape::line as escaped;
use super::secrets::may_hold_a_secret;
use crate::findings::PlacedFinding;
use crate::sources::Source;

/// A longer line is minified or generated, and no help to read.
const MAX_LINE_BYTES: usize = 200;
/// Wide enough for the longest line with every byte escaped, so that the renderer cuts nothing.
const WIDTH: usize = MAX_LINE_BYTES * 10;

/// What some readers of YAML take for the end of a line, and [`Source::line`] does not.
const ODD_BREAKS: [char; 6] = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Remembers which lines of each source hold an odd break, so that it searches each source once.
#[derive(Default)]
pub(super) struct Snippets {
    odd_lines: HashMap<*const Source, Vec<usize>>,
}

/// A source line that is safe to show.
struct ShownLine {
    text: String,
    /// The bytes of `text` to underline.
    underlined: Range<usize>,
}

impl Snippets {
    /// `place` says where the finding is.
    pub(super) fn draw(&mut self, found: &PlacedFinding, place: &str, has_colour: bool) -> String {
        let line = if self.follows_an_odd_break(found) { None } else { shown_line(found) };
        render(found, line, place, has_colour)
    }

    /// From such a break on, a line's number may lead into another document, which may be a Secret.
    fn follows_an_odd_break(&mut self, PlacedFinding { object, position, .. }: &PlacedFinding) -> bool {
        let odd_lines = self.odd_lines.entry(Arc::as_ptr(&object.source)).or_insert_with(|| {
            let numbered = (1..).zip(object.source.text.lines());
            numbered.filter(|(_, line)| line.contains(ODD_BREAKS)).map(|(number, _)| number).collect()
        });
        let first_in_document = odd_lines.partition_point(|line| *line < object.place.document_line);
        odd_lines.get(first_in_document).is_some_and(|line| *line <= position.line)
    }
}

/// All text is escaped here, because the renderer passes some control characters on.
fn render(found: &PlacedFinding, line: Option<ShownLine>, place: &str, has_colour: bool) -> String {
    let PlacedFinding { policy, finding, object, position, .. } = found;
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let snippet = line.map(|ShownLine { text, underlined }| {
        Snippet::source(text).line_start(position.line).annotation(AnnotationKind::Primary.span(underlined))
    });
    let subject = format!("{}, {} ({policy})", object.id, finding.path);
    let gutter = if snippet.is_some() { position.line.to_string().len() } else { 0 };
    let title = Group::with_title(level.clone().primary_title(escaped(&finding.message)).id(finding.rule.id));
    let body = Group::with_level(level)
        .elements(snippet)
        .element(Level::NOTE.no_name().message(escaped(&subject)))
        .element(Level::HELP.with_name("fix").message(escaped(&finding.help)));
    let (renderer, arrow) = if has_colour {
        (Renderer::styled(), DEFAULT_LINE_NUM_STYLE)
    } else {
        (Renderer::plain(), Style::new())
    };
    let renderer = renderer.term_width(WIDTH);
    let [title, body] = [title, body].map(|group| renderer.render(&[group]));
    // The renderer would count the column in the escaped line, and could add no remark to the place.
    format!("{title}\n{:gutter$}{arrow}-->{arrow:#} {}\n{body}", "", escaped(place))
}

fn shown_line(found: &PlacedFinding) -> Option<ShownLine> {
    let line = found.object.source.line(found.position.line).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let characters_before = found.position.column.saturating_sub(1);
    if may_hold_a_secret(line, found) {
        let indent = " ".repeat(characters_before.min(line.len()));
        return Some(match &found.key {
            Some(key) => ShownLine::new(&indent, key, ": <hidden>"),
            None => ShownLine::new(&indent, "<hidden>", ""),
        });
    }
    // The key was hidden in part, or `--var` has moved the lines.
    if found.key.as_ref().is_some_and(|key| !line.contains(key)) {
        return None;
    }
    let line = line.replace('\t', " ");
    let start = line.char_indices().nth(characters_before).map_or(line.len(), |(start, _)| start);
    let (before, rest) = line.split_at_checked(start)?;
    // A list item has no key, and quotes or `--var` can move one. Then only the start is marked.
    let key = found.key.as_deref().filter(|key| rest.starts_with(key)).unwrap_or_default();
    Some(ShownLine::new(before, key, rest.strip_prefix(key)?))
}

impl ShownLine {
    fn new(before: &str, underlined: &str, after: &str) -> Self {
        let [before, underlined, after] = [before, underlined, after].map(escaped);
        Self {
            underlined: before.len()..before.len() + underlined.len(),
            text: [before, underlined, after].concat(),
        }
    }
}
