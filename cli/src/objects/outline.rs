//! Where each field of an object was written.

use tidegate_rules::Json;
use tidegate_rules::path::Step;
use tidegate_yaml::{Node, Position};

/// The position of every value of an object: first a value's own, then those of all within it.
/// It takes far less memory than the YAML tree would.
#[derive(Clone, Default)]
pub(crate) struct Outline(Box<[Mark]>);

#[derive(Clone, Copy)]
struct Mark {
    line: u32,
    column: u32,
    /// How many marks this value and all within it take, and so how far it is to the next sibling.
    span: u32,
}

/// The field that a path names or, if that is absent, the nearest one above it.
pub(crate) struct NearestField<'a> {
    pub(crate) position: Position,
    pub(crate) value: Json<'a>,
    /// The field's own key. A list item has none.
    pub(crate) key: Option<&'a str>,
    /// Whether it is the very field that the path names.
    pub(crate) is_exact: bool,
}

impl Outline {
    pub(super) fn of(node: &Node) -> Self {
        let mut marks = Vec::new();
        add_marks(node, node.position, &mut marks);
        Self(marks.into())
    }

    /// Follows a finding's path through the object that this outlines.
    pub(crate) fn locate<'a, 'p>(
        &self,
        object: Json<'a>,
        steps: impl Iterator<Item = Step<'p>>,
    ) -> NearestField<'a> {
        let mut field = NearestField { position: self.position(0), value: object, key: None, is_exact: true };
        let mut mark_index = 0;
        for step in steps {
            let Some(Child { siblings_before, key, value }) = Child::of(field.value, step) else {
                return NearestField { is_exact: false, ..field };
            };
            mark_index = (0..siblings_before).fold(mark_index + 1, |index, _| self.next_sibling(index));
            field = NearestField { position: self.position(mark_index), value, key, is_exact: true };
        }
        field
    }

    fn next_sibling(&self, index: usize) -> usize {
        index + self.0.get(index).map_or(0, |mark| mark.span as usize)
    }

    fn position(&self, index: usize) -> Position {
        let (line, column) = self.0.get(index).map_or((1, 1), |mark| (mark.line, mark.column));
        Position { line: line as usize, column: column as usize }
    }
}

fn add_marks(node: &Node, at: Position, marks: &mut Vec<Mark>) {
    let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    let own = marks.len();
    marks.push(Mark { line: narrow(at.line), column: narrow(at.column), span: 1 });
    node.items().iter().for_each(|item| add_marks(item, item.position, marks));
    node.members().iter().for_each(|member| add_marks(&member.value, member.position, marks));
    let span = narrow(marks.len() - own);
    marks.get_mut(own).into_iter().for_each(|mark| mark.span = span);
}

/// An item of a list, or a member of a map.
struct Child<'a> {
    siblings_before: usize,
    key: Option<&'a str>,
    value: Json<'a>,
}

impl<'a> Child<'a> {
    fn of(parent: Json<'a>, step: Step) -> Option<Self> {
        match step {
            Step::Index(index) => {
                Some(Self { siblings_before: index, key: None, value: parent.items().nth(index)? })
            }
            Step::Field(name) | Step::Key(name) => {
                let (siblings_before, (key, value)) =
                    parent.members().enumerate().find(|(_, (key, _))| *key == name)?;
                Some(Self { siblings_before, key: Some(key), value })
            }
        }
    }
}
