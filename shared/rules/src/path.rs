//! The place of a field in an object.

use std::fmt;

/// One move down an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'p> {
    /// A field of the schema, written `.name`.
    Field(&'p str),
    /// A list item, written `[0]`.
    Index(usize),
    /// A map's key, which is user data, written `[key]`.
    Key(&'p str),
}

/// A [`Step`] that outlives the object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum OwnedStep {
    Field(String),
    Index(usize),
    Key(String),
}

impl OwnedStep {
    pub(crate) fn borrowed(&self) -> Step<'_> {
        match self {
            Self::Field(name) => Step::Field(name),
            Self::Index(index) => Step::Index(*index),
            Self::Key(key) => Step::Key(key),
        }
    }
}

/// A field path that lives on the stack, so that handing one down costs nothing until it is shown.
///
/// ```
/// use tidegate_rules::Path;
///
/// const TRAFFIC: Path = Path::new("spec.traffic");
/// assert_eq!(TRAFFIC.index(2).field("tag").to_string(), "spec.traffic[2].tag");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Path<'p> {
    parent: Option<&'p Path<'p>>,
    step: Step<'p>,
}

impl<'p> Path<'p> {
    /// The object itself.
    pub const ROOT: Path<'static> = Path::new("");

    /// A path from the root: field names joined by dots.
    pub const fn new(dotted: &'p str) -> Self {
        Self { parent: None, step: Step::Field(dotted) }
    }

    /// A field below this one, or several joined by dots.
    pub const fn field(&'p self, dotted: &'p str) -> Self {
        Self { parent: Some(self), step: Step::Field(dotted) }
    }

    /// An item of this list.
    pub const fn index(&'p self, index: usize) -> Self {
        Self { parent: Some(self), step: Step::Index(index) }
    }

    /// An entry of this map.
    pub const fn key(&'p self, key: &'p str) -> Self {
        Self { parent: Some(self), step: Step::Key(key) }
    }

    /// Every step from the root, one field at a time.
    pub fn steps(&self) -> Vec<Step<'p>> {
        let mut steps = self.parent.map(Path::steps).unwrap_or_default();
        match self.step {
            Step::Field("") => {}
            Step::Field(dotted) => steps.extend(dotted.split('.').map(Step::Field)),
            step => steps.push(step),
        }
        steps
    }

    /// The steps for a finding. They end before a key that no API server would take, so that many
    /// findings below one huge key cannot multiply it.
    pub(crate) fn owned_steps(&self) -> Vec<OwnedStep> {
        const MAX_KEY_BYTES: usize = 2048;
        let owned = |step| match step {
            Step::Field(text) | Step::Key(text) if text.len() > MAX_KEY_BYTES => None,
            Step::Field(name) => Some(OwnedStep::Field(name.to_owned())),
            Step::Index(index) => Some(OwnedStep::Index(index)),
            Step::Key(key) => Some(OwnedStep::Key(key.to_owned())),
        };
        self.steps().into_iter().map_while(owned).collect()
    }

    fn is_root(&self) -> bool {
        self.step == Step::Field("")
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parent = self.parent.filter(|parent| !parent.is_root());
        if let Some(parent) = parent {
            parent.fmt(f)?;
        }
        match self.step {
            Step::Field(name) if parent.is_some() => f.write_str(".").and_then(|()| f.write_str(name)),
            Step::Field(name) => f.write_str(name),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Key(key) => write!(f, "[{key}]"),
        }
    }
}
