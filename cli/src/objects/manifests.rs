//! The objects in a file or in a renderer's output.

use std::sync::Arc;

use rayon::prelude::*;
use tidegate_yaml::{Chunk, Error, Node};

use super::object::{Object, Written};
use super::{placeholder, template};
use crate::args::{Reading, Rendering};
use crate::common::{Notice, NoticeKind};
use crate::sources::{File, Root, Source};

/// What was read from some sources.
#[derive(Default)]
pub(crate) struct Manifests {
    pub(crate) sources: Vec<Arc<Source>>,
    pub(crate) objects: Vec<Object>,
    /// Documents that are not Kubernetes objects.
    pub(crate) other_documents: usize,
    /// Documents that only a template engine could make YAML of.
    pub(crate) templates: usize,
    pub(crate) notices: Vec<Notice>,
}

impl FromIterator<Self> for Manifests {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.sources.extend(part.sources);
            all.objects.extend(part.objects);
            all.other_documents += part.other_documents;
            all.templates += part.templates;
            all.notices.extend(part.notices);
        }
        all
    }
}

impl Manifests {
    pub(crate) fn of_file(file: &File, reading: &Reading) -> Self {
        // A repository's other JSON files are large, and often in a dialect with comments.
        let is_other_json = |source: &Source| {
            !file.is_named
                && file.path.extension() == Some("json".as_ref())
                && !source.text.contains("\"apiVersion\"")
        };
        match Source::read(&file.path) {
            Ok(source) if is_other_json(&source) => Self { other_documents: 1, ..Self::default() },
            Ok(source) => Self::of_source(source, file.is_named, reading),
            Err(notice) => Self::of_notice(notice),
        }
    }

    pub(super) fn of_root(root: &Root, rendering: &Rendering, reading: &Reading) -> Self {
        match root.render(rendering, &reading.namespace) {
            Ok(source) => Self::of_source(source, true, reading),
            Err(notice) => Self::of_notice(notice),
        }
    }

    fn of_notice(notice: Notice) -> Self {
        Self { notices: vec![notice], ..Self::default() }
    }

    /// Unless it `must_parse`, a document that looks like a template is counted and skipped.
    fn of_source(source: Source, must_parse: bool, reading: &Reading) -> Self {
        let source = Arc::new(source);
        let text = placeholder::substitute(&source.text, &reading.variables);
        let may_be_template = !must_parse && template::looks_like_template(&text);
        let chunks: Vec<_> = tidegate_yaml::chunks(&text).collect();
        let parts: Vec<_> = chunks
            .into_par_iter()
            .map(|chunk| match placeholder::parse_with_variables(chunk) {
                Ok(values) => Self::of_document(&values, chunk, &source, reading),
                Err(Error::Syntax { .. }) if may_be_template && template::has_template_mark(chunk.text) => {
                    Self { templates: 1, ..Self::default() }
                }
                Err(error) => Self::of_notice(unreadable(&source, &error)),
            })
            .collect();
        Self { sources: vec![source], ..parts.into_iter().collect() }
    }

    fn of_document(values: &[Node], document: Chunk, source: &Arc<Source>, reading: &Reading) -> Self {
        let mut manifests = Self::default();
        for (index, node) in values.iter().enumerate() {
            manifests
                .add(&Written { source, document, node, list: None, pointer: &format!("/{index}") }, reading);
        }
        manifests
    }

    /// Adds an object, or each item of a list.
    fn add(&mut self, written: &Written, reading: &Reading) {
        let Written { node, pointer, .. } = *written;
        let is_list = node.get("kind").and_then(Node::as_str).is_some_and(|kind| kind.ends_with("List"));
        if let Some(items) = node.get("items").filter(|_| is_list) {
            for (index, item) in items.items().iter().enumerate() {
                let pointer = &format!("{pointer}/items/{index}");
                self.add(&Written { node: item, list: Some(node), pointer, ..*written }, reading);
            }
            return;
        }
        match Object::read(written, &reading.namespace) {
            Ok(Some(object)) => self.objects.push(object),
            Ok(None) => self.other_documents += 1,
            Err(error) => self.notices.push(unreadable(written.source, &error)),
        }
    }
}

fn unreadable(source: &Source, error: &Error) -> Notice {
    match error {
        Error::Syntax { position, message } => source.notice(NoticeKind::Failure, *position, message),
        other => Notice::about(NoticeKind::Failure, &source.path, other.to_string()),
    }
}
