//! A plain word for each placeholder, so that rules can read a name such as `${APP}-stable` and compare it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use tidegate_rules::Document;
use tidegate_rules::json::Replacement;

use crate::objects::placeholder::{holds_placeholder, placeholders, replace_placeholders};

const INITIAL: char = 'x';
/// Eight letters and digits are a DNS label, a label value and Base64 alike.
const LENGTH: usize = 8;

/// The same placeholder has the same stand-in in every object.
fn stand_in_for(placeholder: &str) -> String {
    let mut hasher = DefaultHasher::new();
    placeholder.hash(&mut hasher);
    format!("{INITIAL}{:07x}", hasher.finish() >> 36)
}

pub(super) fn with_stand_ins(text: &str) -> Cow<'_, str> {
    replace_placeholders(text, stand_in_for)
}

/// A document with a stand-in for each placeholder.
pub(super) struct Filled<'t> {
    pub(super) document: Document<'t>,
    pub(super) stand_ins: StandIns,
}

impl<'t> Filled<'t> {
    /// Returns `None` if the document, which was parsed from `text`, has no placeholder.
    pub(super) fn of(written: &Document<'t>, text: &str) -> Option<Self> {
        if !holds_placeholder(text) {
            return None;
        }
        let mut stand_ins = BTreeMap::new();
        written.root().for_each_text(|_, text| {
            stand_ins.extend(placeholders(text).map(|found| (stand_in_for(found), found.to_owned())));
        });
        let document = written.replacing(|_, text| match with_stand_ins(text) {
            Cow::Owned(filled) => Some(Replacement::Text(filled)),
            Cow::Borrowed(_) => None,
        });
        (!stand_ins.is_empty()).then_some(Self { document, stand_ins: StandIns(stand_ins) })
    }
}

/// The placeholders of one document, by their stand-ins.
pub(super) struct StandIns(BTreeMap<String, String>);

impl StandIns {
    pub(super) fn occur_in(&self, text: &str) -> bool {
        Glossary(vec![self]).occurs_in(text)
    }
}

/// Those of a request and of the answers to its lookups.
#[derive(Clone, Default)]
pub(super) struct Glossary<'s>(Vec<&'s StandIns>);

impl<'s> Glossary<'s> {
    pub(super) fn add(&mut self, stand_ins: &'s StandIns) {
        self.0.push(stand_ins);
    }

    /// Each stand-in within a text, with its placeholder.
    pub(super) fn found_in<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, &'s str)> {
        let words = text.match_indices(INITIAL).filter_map(|(at, _)| text.get(at..at + LENGTH));
        let words = words.filter(|word| word.bytes().skip(1).all(|byte| byte.is_ascii_hexdigit()));
        words.filter_map(|word| Some((word, self.0.iter().find_map(|known| known.0.get(word))?.as_str())))
    }

    pub(super) fn occurs_in(&self, text: &str) -> bool {
        self.found_in(text).next().is_some()
    }

    /// The text as its author would know it.
    pub(super) fn as_written(&self, text: &str) -> String {
        let found: BTreeMap<_, _> = self.found_in(text).collect();
        found.into_iter().fold(text.to_owned(), |text, (word, placeholder)| text.replace(word, placeholder))
    }
}
