//! Writes a new value in the style of the document that it goes into.

use std::collections::HashMap;

use serde_json::Value;

use crate::report::escape;

pub(super) struct Notation<'a> {
    /// As in [`super::layout::Layout`].
    is_bare: &'a HashMap<String, bool>,
    is_json: bool,
    line_break: &'static str,
}

impl<'a> Notation<'a> {
    pub(super) fn of(text: &str, is_bare: &'a HashMap<String, bool>) -> Self {
        let is_json = text
            .lines()
            .find(|line| !line.trim().is_empty() && !line.starts_with(['#', '-']))
            .is_some_and(|line| {
                line.trim_start()
                    .strip_prefix('{')
                    .is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|c| c == '"'))
            });
        Self { is_bare, is_json, line_break: if text.contains("\r\n") { "\r\n" } else { "\n" } }
    }

    pub(super) fn new_line(&self, indent: usize) -> String {
        self.line_break.to_owned() + &" ".repeat(indent)
    }

    /// A value on one line.
    pub(super) fn flow(&self, value: &Value) -> String {
        let entries =
            || entries(value).map(|(key, value)| self.flow_entry(key, value)).collect::<Vec<_>>().join(", ");
        match value {
            Value::Object(_) => format!("{{{}}}", entries()),
            Value::Array(_) => format!("[{}]", entries()),
            Value::String(text) => self.text(text),
            other => other.to_string(),
        }
    }

    pub(super) fn flow_entry(&self, key: Option<&str>, value: &Value) -> String {
        key.map(|key| self.text(key) + ": ").unwrap_or_default() + &self.flow(value)
    }

    /// A scalar in the quotes of the one that it replaces.
    pub(super) fn quoted_like(&self, old: &str, value: &Value) -> String {
        match (old.chars().next(), value.as_str().filter(|text| !self.is_bare_variable(text))) {
            (Some('\''), Some(text)) if escape::line(text) == text => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (Some('"'), Some(text)) => self.quoted(text),
            _ => self.flow(value),
        }
    }

    /// A value in block style. Its first line is not indented.
    pub(super) fn block(&self, value: &Value, indent: usize) -> String {
        if !is_block(value) {
            return self.flow(value);
        }
        let lines: Vec<_> = entries(value).map(|(key, value)| self.block_entry(key, value, indent)).collect();
        lines.join(&self.new_line(indent))
    }

    pub(super) fn block_entry(&self, key: Option<&str>, value: &Value, indent: usize) -> String {
        let head = match key {
            Some(key) if is_block(value) => format!("{}:{}", self.text(key), self.new_line(indent + 2)),
            Some(key) => format!("{}: ", self.text(key)),
            None => "- ".to_owned(),
        };
        head + &self.block(value, indent + 2)
    }

    fn text(&self, text: &str) -> String {
        let is_plain = || {
            text.starts_with(|c: char| c.is_ascii_alphabetic())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
                && tidegate_yaml::from_str::<String>(text).is_ok()
        };
        if self.is_bare_variable(text) || (!self.is_json && is_plain()) {
            text.to_owned()
        } else {
            self.quoted(text)
        }
    }

    fn is_bare_variable(&self, text: &str) -> bool {
        self.is_bare.get(text) == Some(&true)
    }

    fn quoted(&self, text: &str) -> String {
        let quoted = Value::from(text).to_string();
        if self.is_json { escape::json(&quoted) } else { escape::yaml(&quoted) }
    }
}

/// Whether a value takes lines of its own in block style.
pub(super) fn is_block(value: &Value) -> bool {
    entries(value).next().is_some()
}

/// The members of a map, or the items of a list, which have no key.
fn entries(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let members = value.as_object().into_iter().flatten().map(|(key, value)| (Some(key.as_str()), value));
    members.chain(value.as_array().into_iter().flatten().map(|item| (None, item)))
}
