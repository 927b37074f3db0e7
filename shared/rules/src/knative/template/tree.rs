//! A parsed template.

#[derive(Clone, Copy)]
pub(super) enum Value<'t> {
    Fixed(&'t str),
    /// The one value that differs between the names of a route.
    Argument,
}

#[derive(Clone, Copy)]
pub(super) enum Condition<'t> {
    Fixed(bool),
    Argument { compared_to: &'t str, wants_equal: bool },
}

impl Condition<'_> {
    pub(super) fn holds(self, argument: &str) -> bool {
        match self {
            Self::Fixed(holds) => holds,
            Self::Argument { compared_to, wants_equal } => (argument == compared_to) == wants_equal,
        }
    }
}

pub(super) enum Node<'t> {
    Print(Value<'t>),
    /// The first branch whose condition holds is taken.
    If(Vec<(Condition<'t>, Vec<Node<'t>>)>),
}
