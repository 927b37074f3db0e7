//! Where each field of an object was written.

use tidegate_rules::Json;
use tidegate_yaml::{Node, Position};

/// A mark for each value, in the order of the object's JSON.
#[derive(Clone)]
pub(crate) struct Outline(Box<[Mark]>);

#[derive(Clone, Copy)]
struct Mark {
    line: u32,
    column: u32,
    /// The number of marks of this value and all within it.
    span: u32,
}

/// The field that a path names or, if that is absent, the nearest one above it.
pub(crate) struct Located<'a> {
    pub(crate) position: Position,
    pub(crate) value: Json<'a>,
    /// The field's own key. A list item has none.
    pub(crate) key: Option<&'a str>,
    pub(crate) is_exact: bool,
}

impl Outline {
    pub(super) fn of(node: &Node) -> Self {
        let mut marks = Vec::new();
        mark(node, node.position, &mut marks);
        Self(marks.into())
    }

    /// Follows a finding's path through the object that this outlines.
    pub(crate) fn locate<'a>(&self, object: Json<'a>, path: &str) -> Located<'a> {
        let (mut value, mut key, mut index, mut rest) = (object, None, 0, path);
        while let Some((ordinal, child_key, child, tail)) = step(value, rest) {
            let skip = |index: usize, _| index + self.0.get(index).map_or(0, |mark| mark.span as usize);
            (value, key, index, rest) = (child, child_key, (0..ordinal).fold(index + 1, skip), tail);
        }
        let (line, column) =
            self.0.get(index).map_or((1, 1), |mark| (mark.line as usize, mark.column as usize));
        Located { position: Position { line, column }, value, key, is_exact: rest.is_empty() }
    }
}

fn mark(node: &Node, at: Position, marks: &mut Vec<Mark>) {
    let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    let own = marks.len();
    marks.push(Mark { line: narrow(at.line), column: narrow(at.column), span: 1 });
    node.items().iter().for_each(|item| mark(item, item.position, marks));
    node.members().iter().for_each(|member| mark(&member.value, member.position, marks));
    let span = narrow(marks.len() - own);
    marks.get_mut(own).into_iter().for_each(|mark| mark.span = span);
}

/// The child that the front of a path names: its ordinal, its key, itself, and the rest of the path.
fn step<'a, 'p>(value: Json<'a>, path: &'p str) -> Option<(usize, Option<&'a str>, Json<'a>, &'p str)> {
    if value.is_list() {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        let index = index.parse().ok()?;
        return Some((index, None, value.items().nth(index)?, rest));
    }
    // A map's key may hold dots and brackets, so the object's own keys say where it ends.
    value.members().enumerate().find_map(|(ordinal, (key, member))| {
        let rest = match path.strip_prefix('[') {
            Some(inside) => inside.strip_prefix(key)?.strip_prefix(']')?,
            None => path.trim_start_matches('.').strip_prefix(key).filter(|_| !key.is_empty())?,
        };
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((ordinal, Some(key), member, rest))
    })
}
