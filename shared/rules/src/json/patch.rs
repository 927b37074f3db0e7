//! Edits to an object that leave every other field, known or not, exactly as it came.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::Json;
use crate::path::{Path, Step};

/// A value that is copied only along the paths that are edited.
#[derive(Clone, Debug)]
pub enum Edited<'a> {
    /// A value as it came, from any object of the request.
    Kept(Json<'a>),
    /// A boolean.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A string.
    Text(Cow<'a, str>),
    /// A list.
    List(Vec<Edited<'a>>),
    /// An object.
    Object(BTreeMap<Cow<'a, str>, Edited<'a>>),
}

impl<'a> Edited<'a> {
    /// An object with these members.
    pub fn object(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (Cow::Borrowed(key), value)).collect())
    }

    /// Opens an object for editing. An absent value becomes an empty one.
    fn members(&mut self) -> Option<&mut BTreeMap<Cow<'a, str>, Self>> {
        if let Self::Kept(json) = *self
            && (json.is_object() || json.is_absent())
        {
            *self = Self::object(json.members().map(|(key, value)| (key, Self::Kept(value))));
        }
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// Opens a list for editing. An absent value becomes an empty one.
    fn items(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Kept(json) = *self
            && (json.is_list() || json.is_absent())
        {
            *self = Self::List(json.items().map(Self::Kept).collect());
        }
        if let Self::List(items) = self { Some(items) } else { None }
    }

    fn child(&mut self, step: Step) -> Option<&mut Self> {
        let key = match step {
            Step::Index(index) => return self.items()?.get_mut(index),
            Step::Field(key) | Step::Key(key) => key,
        };
        let members = self.members()?;
        if !members.contains_key(key) {
            members.insert(Cow::Owned(key.to_owned()), Self::Kept(Json::ABSENT));
        }
        members.get_mut(key)
    }

    fn descend(&mut self, steps: &[Step]) -> Option<&mut Self> {
        steps.iter().try_fold(self, |value, step| value.child(*step))
    }
}

macro_rules! edited_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl<'a> From<$source> for Edited<'a> {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
edited_from!(Json<'a> => Kept, bool => Bool, i64 => Int, &'a str => Text, String => Text, Cow<'a, str> => Text);

impl Serialize for Edited<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Kept(json) => json.serialize(serializer),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => serializer.collect_map(members),
        }
    }
}

/// An object under edit, which serializes as the whole edited object.
///
/// Missing parents are made. An edit below a value of the wrong type does nothing.
#[derive(Debug)]
pub struct Patch<'a> {
    root: Edited<'a>,
    changed: bool,
}

impl<'a> Patch<'a> {
    /// Starts with no edits.
    pub fn of(object: Json<'a>) -> Self {
        Self { root: Edited::Kept(object), changed: false }
    }

    /// Writes a value, and tells whether there was a place for it.
    pub fn set(&mut self, at: &Path, value: impl Into<Edited<'a>>) -> bool {
        let written = self.root.descend(&at.steps()).map(|place| *place = value.into()).is_some();
        self.changed |= written;
        written
    }

    /// Opens a list for adding to it, making it if it is absent.
    pub fn list(&mut self, at: &Path) -> Option<&mut Vec<Edited<'a>>> {
        let list = self.root.descend(&at.steps())?.items()?;
        self.changed = true;
        Some(list)
    }

    /// Takes a member out of an object that exists.
    pub fn remove(&mut self, from: &Path, key: &str) {
        let members = self.root.descend(&from.steps()).and_then(Edited::members);
        self.changed |= members.and_then(|members| members.remove(key)).is_some();
    }

    /// The patch, if anything was edited.
    pub fn finish(self) -> Option<Self> {
        self.changed.then_some(self)
    }
}

impl Serialize for Patch<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::{edited, yaml};

    #[rstest]
    #[case::makes_parents("{x: 0.1}", Some("{x: 0.1, a: {b: {k.1: 7}}}"))]
    #[case::replaces_a_null_parent("{a: null}", Some("{a: {b: {k.1: 7}}}"))]
    #[case::keeps_siblings("{a: {b: {k.1: 1, z: [2]}}}", Some("{a: {b: {k.1: 7, z: [2]}}}"))]
    #[case::leaves_a_wrong_type("{a: {b: text}}", None)]
    fn setting(#[case] before: &str, #[case] after: Option<&str>) {
        let mut patch = Patch::of(yaml(before));
        patch.set(&Path::new("a.b").key("k.1"), 7);
        assert_eq!(patch.finish().as_ref().map(edited), after.map(yaml));
    }

    #[test]
    fn lists_grow_and_members_go() {
        let mut patch = Patch::of(yaml("{a: [{l: [1]}], m: {k: 1, j: 2}}"));
        patch.list(&Path::new("a").index(0).field("l")).unwrap().push(2.into());
        patch.remove(&Path::new("m"), "k");
        assert_eq!(edited(&patch), yaml("{a: [{l: [1, 2]}], m: {j: 2}}"));
    }
}
