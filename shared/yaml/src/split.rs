//! Cuts a file into documents.

use crate::{Error, Node, Parsed, parse};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The text of one document, from its `---` line if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Chunk<'t> {
    /// The text as it was written.
    pub text: &'t str,
    /// The number of its first line in the file.
    pub first_line: usize,
}

impl Chunk<'_> {
    /// The values in it: none if it is empty, and several if it is a run of JSON objects.
    pub fn parse(&self) -> Result<Vec<Node>, Error> {
        Ok(self.parse_with_repeats()?.values)
    }

    /// The same, with the keys that lost a value because they were written twice.
    pub fn parse_with_repeats(&self) -> Result<Parsed, Error> {
        parse::values_in(self.body())
    }

    /// What kubectl gives its parser: the text after the `---` line. If files were joined with `cat`,
    /// that may start with a byte order mark.
    fn body(self) -> Self {
        let (first, rest) = self.text.split_once('\n').unwrap_or((self.text, ""));
        let holds_nothing = |after: &str| after.trim().is_empty() || after.trim_start().starts_with('#');
        let body = if after_separator(first).is_some_and(holds_nothing) {
            Self { text: rest, first_line: self.first_line + 1 }
        } else {
            self
        };
        Self { text: body.text.trim_start_matches(BYTE_ORDER_MARK), ..body }
    }
}

/// The documents of a file. Joined, they are the file without its byte order mark.
pub fn chunks(text: &str) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let mut next_line = 1;
    std::iter::from_fn(move || {
        let first_line = next_line;
        let mut length = 0;
        // A directive such as `%YAML 1.1` belongs to the `---` that follows it.
        let mut in_directives = false;
        for line in rest.split_inclusive('\n') {
            if after_separator(line).is_some() && length > 0 && !std::mem::take(&mut in_directives) {
                break;
            }
            in_directives |= line.starts_with("%YAML ") || line.starts_with("%TAG ");
            length += line.len();
            next_line += 1;
        }
        let (text, after) = rest.split_at_checked(length).filter(|_| length > 0)?;
        rest = after;
        Some(Chunk { text, first_line })
    })
}

/// The rest of a line that starts a document, or `None` for any other line.
fn after_separator(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(BYTE_ORDER_MARK).strip_prefix("---")?;
    rest.chars().next().is_none_or(|c| c.is_ascii_whitespace() || c == '#').then_some(rest)
}
