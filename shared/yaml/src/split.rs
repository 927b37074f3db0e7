//! Cuts a file into documents.

use crate::{Error, Node, parse};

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
        parse::values_in(*self)
    }
}

/// The documents of a file. Joined, they are the file without its byte order mark.
pub fn chunks(text: &str) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut next_line = 1;
    std::iter::from_fn(move || {
        let first_line = next_line;
        let mut length = 0;
        // A directive such as `%YAML 1.1` belongs to the `---` that follows it.
        let mut in_directives = false;
        for line in rest.split_inclusive('\n') {
            if is_separator(line) && length > 0 && !std::mem::take(&mut in_directives) {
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

fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.chars().next().is_none_or(|c| c.is_ascii_whitespace()))
}
