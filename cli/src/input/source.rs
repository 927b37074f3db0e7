//! A file or a renderer's output, and the objects in it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use tidegate_yaml::{Chunk, Error, Node};

use super::object::Object;
use super::placeholder;
use crate::args::Reading;
use crate::report::{Notice, NoticeKind};

pub(crate) const STDIN: &str = "-";
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Text that manifests are read from.
pub(crate) struct Source {
    /// The file, or for rendered output the root's own file.
    pub(crate) path: PathBuf,
    pub(crate) is_rendered: bool,
    /// As it was written, before `--var`.
    pub(crate) text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(super) fn rendered(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), is_rendered: true, text, line_starts: OnceLock::new() }
    }

    fn read(path: &Path) -> std::io::Result<Self> {
        let reader: Box<dyn Read> = if path == Path::new(STDIN) {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::fs::File::open(path)?)
        };
        let text = std::io::read_to_string(reader.take(MAX_FILE_BYTES + 1))?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(std::io::Error::other("it is larger than 1 GiB"));
        }
        Ok(Self { is_rendered: false, ..Self::rendered(path, text) })
    }

    /// A line, counted from 1, without its ending.
    pub(crate) fn line(&self, number: usize) -> Option<&str> {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let (start, end) =
            (*starts.get(number.checked_sub(1)?)?, starts.get(number).copied().unwrap_or(self.text.len()));
        Some(self.text.get(start..end)?.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']))
    }
}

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
    pub(super) fn of_notice(notice: Notice) -> Self {
        Self { notices: vec![notice], ..Self::default() }
    }

    pub(crate) fn of_file(path: &Path, is_named: bool, reading: &Reading) -> Self {
        // A repository's other JSON is large, and often in a dialect with comments.
        let is_other_json = |source: &Source| {
            !is_named && path.extension() == Some("json".as_ref()) && !source.text.contains("\"apiVersion\"")
        };
        match Source::read(path) {
            Ok(source) if is_other_json(&source) => Self { other_documents: 1, ..Self::default() },
            Ok(source) => Self::of_source(source, is_named, reading),
            Err(error) => {
                Self::of_notice(Notice::about(NoticeKind::Failure, path, format!("cannot be read: {error}")))
            }
        }
    }

    pub(super) fn of_source(source: Source, must_parse: bool, reading: &Reading) -> Self {
        let source = Arc::new(source);
        let text = placeholder::substitute(&source.text, &reading.variables);
        let may_be_template = !must_parse && placeholder::looks_like_template(&text);
        let chunks: Vec<_> = tidegate_yaml::chunks(&text).collect();
        let parts: Vec<_> = chunks
            .into_par_iter()
            .map(|chunk| match placeholder::parse(chunk) {
                Ok(documents) => Self::of_documents(&documents, chunk, &source, reading),
                Err(Error::Syntax { .. })
                    if may_be_template && placeholder::has_template_mark(chunk.text) =>
                {
                    Self { templates: 1, ..Self::default() }
                }
                Err(error) => Self::of_notice(Notice::unreadable(&source, &error)),
            })
            .collect();
        Self { sources: vec![source], ..parts.into_iter().collect() }
    }

    fn of_documents(documents: &[Node], chunk: Chunk, source: &Arc<Source>, reading: &Reading) -> Self {
        let mut manifests = Self::default();
        for (index, document) in documents.iter().enumerate() {
            visit_objects(
                document,
                None,
                &format!("/{index}"),
                &mut |node, list, pointer| match Object::read(
                    node,
                    list,
                    (chunk, pointer),
                    source,
                    &reading.namespace,
                ) {
                    Ok(Some(object)) => manifests.objects.push(object),
                    Ok(None) => manifests.other_documents += 1,
                    Err(error) => manifests.notices.push(Notice::unreadable(source, &error)),
                },
            );
        }
        manifests
    }
}

/// Visits a document, or if it is a list each of its items, with that list and a JSON pointer.
fn visit_objects(
    node: &Node,
    list: Option<&Node>,
    pointer: &str,
    visit: &mut dyn FnMut(&Node, Option<&Node>, &str),
) {
    let is_list = node.get("kind").and_then(Node::as_str).is_some_and(|kind| kind.ends_with("List"));
    match node.get("items").filter(|_| is_list) {
        None => visit(node, list, pointer),
        Some(items) => {
            for (index, item) in items.items().iter().enumerate() {
                visit_objects(item, Some(node), &format!("{pointer}/items/{index}"), visit);
            }
        }
    }
}
