//! Where the stand-ins are, in a request and in the answers to its lookups.

use std::collections::{BTreeMap, BTreeSet};

use tidegate_rules::finding::Problem;
use tidegate_rules::{Finding, Json};

use super::keys::{Key, is_name};
use super::trial::{Trials, Wanted};

pub(super) struct Sites<'a> {
    pub(super) trials: &'a Trials<'a>,
    /// Every string, by its key.
    pub(super) texts: BTreeMap<Key<'a>, BTreeSet<&'a str>>,
    /// Those that hold a stand-in.
    pub(super) unresolved: BTreeSet<(Key<'a>, &'a str)>,
    /// How many strings there are, with repeats.
    pub(super) strings: usize,
}

impl<'a> Sites<'a> {
    pub(super) fn of(trials: &'a Trials<'a>) -> Self {
        let mut sites = Self { trials, texts: BTreeMap::new(), unresolved: BTreeSet::new(), strings: 0 };
        let answers = trials.answers.iter().map(|(_, answer)| answer.readable().root());
        for object in sites.versions().into_iter().chain(answers) {
            object.for_each_text(|key, text| {
                sites.strings += 1;
                if sites.texts.entry(key).or_default().insert(text) && trials.glossary.occurs_in(text) {
                    sites.unresolved.insert((key, text));
                }
            });
        }
        sites
    }

    /// The new object and the old one.
    pub(super) fn versions(&self) -> [Json<'a>; 2] {
        ["object", "oldObject"].map(|field| self.trials.request.root().get(field))
    }

    /// Whether the finding judges the form of an unresolved value. Only its rule knows which values
    /// would do, so no trial could show that none does.
    pub(super) fn are_subject_of(&self, finding: &Finding) -> bool {
        self.is_in_field_of(finding) || self.is_quoted_by(finding)
    }

    fn is_in_field_of(&self, finding: &Finding) -> bool {
        let Trials { asker, glossary, .. } = self.trials;
        let [object, _] = self.versions();
        let field = asker.outline.locate(object, finding.steps());
        let text = field.value.text();
        if !field.is_exact {
            return glossary.occurs_in(text);
        }
        if !glossary.occurs_in(text) && !field.key.is_some_and(|key| glossary.occurs_in(key)) {
            return self.holds_unresolved_collection(field.value);
        }
        let is_about_another_matter = matches!(finding.problem, Problem::Forbidden | Problem::Duplicate)
            || self.names_an_answer(text)
            || is_embedded_json(text);
        !is_about_another_matter
    }

    fn holds_unresolved_collection(&self, value: Json) -> bool {
        let mut holds = false;
        value.for_each_text(|key, text| {
            holds |= key.and_then(|key| self.trials.wanted_in(key, text)) == Some(Wanted::Collection);
        });
        holds
    }

    /// A finding on a reference that was followed is about the object that it leads to.
    fn names_an_answer(&self, text: &str) -> bool {
        let written = self.trials.glossary.as_written(text);
        self.trials.answers.iter().any(|(_, answer)| answer.object.id.name == written)
    }

    /// A message may quote a name only to say which thing it means.
    fn is_quoted_by(&self, finding: &Finding) -> bool {
        let is_in_a_quoted_name = |stand_in: &str| {
            let mut names = self.unresolved.iter().filter(|(_, text)| text.contains(stand_in));
            names.any(|(key, text)| is_name(*key) && finding.message.contains(text))
        };
        self.trials.glossary.found_in(&finding.message).any(|(stand_in, _)| !is_in_a_quoted_name(stand_in))
    }
}

/// An ALB action has many fields in one string.
fn is_embedded_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}
