//! One entry of a traffic list.

use crate::Json;
use crate::json::Shape::{self, Bool, Int64, Object, Text};

/// An entry with its defaults applied. As in Go, an absent string is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Target<'a> {
    pub(super) tag: &'a str,
    pub(super) revision: &'a str,
    pub(super) configuration: &'a str,
    pub(super) follows_latest: bool,
    pub(super) percent: i64,
    pub(super) url: &'a str,
}

impl<'a> Target<'a> {
    pub(super) const SHAPE: Shape = Object(&[
        ("tag", Text),
        ("revisionName", Text),
        ("configurationName", Text),
        ("latestRevision", Bool),
        ("percent", Int64),
        ("url", Text),
    ]);

    pub(super) fn read(entry: Json<'a>) -> Self {
        let revision = entry.get("revisionName");
        Self {
            tag: entry.get("tag").text(),
            revision: revision.text(),
            configuration: entry.get("configurationName").text(),
            follows_latest: entry.get("latestRevision").bool().unwrap_or(revision.is_empty()),
            percent: entry.get("percent").int().unwrap_or(0),
            url: entry.get("url").text(),
        }
    }
}
