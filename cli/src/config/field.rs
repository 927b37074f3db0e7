//! Reads a YAML file of settings, so that each fault comes with its line.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use tidegate_rules::settings::nearest;
use tidegate_yaml::{Content, Node, Position};

use crate::common::text::read_text;

/// A value in the file, which may be absent. A `null` counts as absent.
#[derive(Clone, Copy)]
pub(super) struct Field<'f> {
    file: &'f Path,
    /// Where its key is or, if it has none, where it starts.
    position: Position,
    node: Option<&'f Node>,
}

impl<'f> Field<'f> {
    /// Gives a file's one document to `read`.
    pub(super) fn read_file<T>(file: &Path, read: impl FnOnce(Field) -> Result<T>) -> Result<T> {
        let name = || file.display().to_string();
        let text = read_text(file).with_context(name)?;
        let at = |position| Field { file, position, node: None };
        let mut documents = Vec::new();
        for chunk in tidegate_yaml::chunks(&text) {
            let parsed = chunk.parse_with_repeats().with_context(name)?;
            if let Some(key) = parsed.repeated_keys.first() {
                return Err(at(key.kept).fault(format_args!("this key is also on line {}", key.lost.line)));
            }
            documents.extend(parsed.values);
        }
        match documents.as_slice() {
            [] => read(at(Position { line: 1, column: 1 })),
            [document] => read(at(document.position).holding(document)),
            [_, second, ..] => Err(at(second.position).fault("expected one YAML document")),
        }
    }

    fn holding(self, node: &'f Node) -> Self {
        Self { node: Some(node).filter(|node| !matches!(node.content, Content::Scalar(Value::Null))), ..self }
    }

    pub(super) fn fault(self, message: impl Display) -> anyhow::Error {
        anyhow!("{}:{}:{}: {message}", self.file.display(), self.position.line, self.position.column)
    }

    pub(super) fn entries(self) -> Result<impl Iterator<Item = (&'f str, Self)> + Clone> {
        let members = match self.node.map(|node| &node.content) {
            None => &[][..],
            Some(Content::Map(members)) => members,
            Some(_) => return Err(self.fault("expected a map")),
        };
        Ok(members.iter().map(move |member| {
            (&*member.key, Self { position: member.position, ..self }.holding(&member.value))
        }))
    }

    /// The entries of a map that may have no other keys than these.
    pub(super) fn entries_among(
        self,
        known: &[&str],
    ) -> Result<impl Iterator<Item = (&'f str, Self)> + Clone + use<'f>> {
        self.entries()?.try_for_each(|(key, field)| field.expect_among(key, known))?;
        self.entries()
    }

    /// Refuses a name that was written here, unless it is known.
    pub(super) fn expect_among(self, name: &str, known: &[&str]) -> Result<()> {
        if known.contains(&name) {
            return Ok(());
        }
        let nearest = nearest(name, known.iter().copied()).unwrap_or_default();
        Err(self.fault(format_args!("there is no `{name}`; did you mean `{nearest}`?")))
    }

    /// The value of each of these keys, in a map that may have no others.
    pub(super) fn fields<const N: usize>(self, keys: [&str; N]) -> Result<[Self; N]> {
        let entries = self.entries_among(&keys)?;
        let find = |wanted| entries.clone().find(|(key, _)| *key == wanted).map(|(_, field)| field);
        Ok(keys.map(|key| find(key).unwrap_or(Self { node: None, ..self })))
    }

    /// Reads each item of a list.
    pub(super) fn each<T>(self, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        match self.node.map(|node| &node.content) {
            None => Ok(Vec::new()),
            Some(Content::List(items)) => items
                .iter()
                .map(|item| read(Self { position: item.position, ..self }.holding(item)))
                .collect(),
            Some(_) => Err(self.fault("expected a list")),
        }
    }

    pub(super) fn text(self) -> Result<&'f str> {
        self.node
            .and_then(Node::as_str)
            .ok_or_else(|| self.fault("expected text; put quotes around a number or a boolean"))
    }

    pub(super) fn optional_text(self) -> Result<Option<&'f str>> {
        self.node.map(|_| self.text()).transpose()
    }

    pub(super) fn optional_flag(self) -> Result<Option<bool>> {
        self.json()?
            .map(|value| value.as_bool().ok_or_else(|| self.fault("expected `true` or `false`")))
            .transpose()
    }

    pub(super) fn json(self) -> Result<Option<Value>> {
        Ok(self.node.map(serde_json::to_value).transpose()?)
    }
}
