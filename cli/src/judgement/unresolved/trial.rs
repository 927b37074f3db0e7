//! Runs a policy again, with other values in place of some stand-ins.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::Result;
use tidegate_rules::cluster::{Access, Coverage, Listing, Resource, Unanswered};
use tidegate_rules::finding::Problem;
use tidegate_rules::json::Replacement;
use tidegate_rules::path::Step;
use tidegate_rules::rule::WRONG_TYPE;
use tidegate_rules::{Cluster, Document, Finding, Json, Memo, Policy, Severity};

use super::keys::is_name;
use crate::judgement::answer::Answer;
use crate::judgement::cluster::OfflineCluster;
use crate::judgement::stand_ins::{Filled, Glossary, with_stand_ins};
use crate::judgement::verdict::Verdict;
use crate::objects::Object;

/// Some texts that hold stand-ins, each with what to try in its place.
#[derive(Default)]
pub(super) struct Trial {
    pub(super) values: Vec<(String, String)>,
    /// Whether a number or a boolean goes without quotes into a field that no rule has asked one of.
    pub(super) is_unquoted: bool,
}

impl Trial {
    pub(super) fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.values.iter().fold(text.into(), |text, (from, to)| {
            if text.contains(from.as_str()) { text.replace(from, to).into() } else { text }
        })
    }
}

/// What the policy wants in a field of the request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Text,
    Number,
    Bool,
    /// It stays a wrong type, which the rules know to step around.
    Collection,
}

impl Wanted {
    fn next_guess(self) -> Self {
        match self {
            Self::Text => Self::Number,
            Self::Number => Self::Bool,
            Self::Bool | Self::Collection => Self::Collection,
        }
    }
}

/// All that stays the same from one trial to the next.
pub(super) struct Trials<'a> {
    policy: &'a dyn Policy,
    pub(super) request: &'a Document<'a>,
    cluster: &'a dyn Cluster,
    pub(super) asker: &'a Object,
    pub(super) glossary: Glossary<'a>,
    pub(super) answers: Vec<(&'static Resource, &'a Answer<'a>)>,
    /// By the key and the text of each field of the new object that holds a stand-in.
    wanted: BTreeMap<(&'a str, &'a str), Wanted>,
    /// The values that hold wherever a trial gives none.
    settled: Trial,
    /// What the policy said of the stand-ins that those replace.
    pub(super) complaints: Vec<Finding>,
}

impl<'a> Trials<'a> {
    /// Finds out from the policy's complaints which type each field wants, and returns its verdict with those.
    pub(super) fn start<'c: 'a>(
        policy: &'a dyn Policy,
        request: &'a Document<'a>,
        cluster: &'a OfflineCluster<'c>,
    ) -> Result<(Self, Verdict)> {
        let (asker, glossary) = (cluster.viewpoint.asker, cluster.glossary.borrow().clone());
        let object = request.root().get("object");
        let mut wanted = BTreeMap::new();
        object.for_each_text(|key, text| {
            wanted.extend(key.filter(|_| glossary.occurs_in(text)).map(|key| ((key, text), Wanted::Text)));
        });
        let mut trials = Self {
            policy,
            request,
            cluster,
            asker,
            glossary,
            answers: Vec::new(),
            wanted,
            settled: Trial::default(),
            complaints: Vec::new(),
        };
        loop {
            let verdict = trials.run(&Trial::default())?;
            let misfits = verdict.findings.iter().filter(|finding| *finding.rule == WRONG_TYPE);
            let guesses: Vec<_> = misfits
                .filter_map(|finding| {
                    let text = asker.outline.locate(object, finding.steps()).value.as_text()?;
                    let key = last_key(finding)?;
                    let (field, wanted) = trials.wanted.iter().find(|(field, _)| **field == (key, text))?;
                    Some((*field, *wanted))
                })
                .filter(|(_, wanted)| *wanted != Wanted::Collection)
                .map(|(field, wanted)| (field, wanted.next_guess()))
                .collect();
            if guesses.is_empty() {
                trials.learn_from(cluster);
                let verdict = trials.get_past_unreadable_values(verdict)?;
                trials.learn_from(cluster);
                return Ok((trials, verdict));
            }
            trials.wanted.extend(guesses);
        }
    }

    fn learn_from<'c: 'a>(&mut self, cluster: &OfflineCluster<'c>) {
        self.glossary = cluster.glossary.borrow().clone();
        self.answers.clone_from(&cluster.answers.borrow());
        self.answers.sort_by_key(|(resource, answer)| (resource.kind, &answer.object.id));
        self.answers.dedup_by_key(|(resource, answer)| (*resource, &answer.object.id));
    }

    /// A policy gives up on a whole ConfigMap over one value that it cannot read. Go reads `1` as a number
    /// and as a boolean, so that lets it reach the other values.
    fn get_past_unreadable_values(&mut self, mut verdict: Verdict) -> Result<Verdict> {
        loop {
            let is_complaint =
                |found: &&Finding| found.problem == Problem::NotChecked && found.severity != Severity::Note;
            let is_open = |word: &&str| self.settled.values.iter().all(|(settled, _)| settled != word);
            let complaint = verdict.findings.iter().filter(is_complaint).find_map(|found| {
                Some((found, self.glossary.found_in(&found.message).map(|(word, _)| word).find(is_open)?))
            });
            let Some((complaint, stand_in)) = complaint else { break };
            self.complaints.push(complaint.clone());
            self.settled.values.push((stand_in.to_owned(), "1".to_owned()));
            verdict = self.run(&Trial::default())?;
        }
        Ok(verdict)
    }

    pub(super) fn wanted_in(&self, key: &str, text: &str) -> Option<Wanted> {
        // The annotation shortens the keys' lifetime to that of the arguments.
        let wanted: &BTreeMap<(&str, &str), Wanted> = &self.wanted;
        wanted.get(&(key, text)).copied()
    }

    pub(super) fn renames_an_answer(&self, trial: &Trial) -> bool {
        let ids = self.answers.iter().map(|(_, answer)| &answer.object.id);
        let mut names = ids.flat_map(|id| [&id.namespace, &id.name]).map(|name| with_stand_ins(name));
        names.any(|name| trial.apply(&name) != name)
    }

    pub(super) fn run(&self, trial: &Trial) -> Result<Verdict> {
        let changed = |&(resource, answer): &(&'static Resource, &'a Answer<'a>)| {
            let id = &answer.object.id;
            let [namespace, name] =
                [&id.namespace, &id.name].map(|it| trial.apply(&with_stand_ins(it)).into_owned());
            let is_touched = |filled: &&Filled| {
                trial
                    .values
                    .iter()
                    .chain(&self.settled.values)
                    .any(|(from, _)| filled.stand_ins.occur_in(from))
            };
            let touched = answer.filled.as_ref().filter(is_touched);
            let document = touched.map(|filled| self.tried_in(&filled.document, trial));
            Changed { resource, namespace, name, document, answer }
        };
        let cluster =
            TrialCluster { answers: self.answers.iter().map(changed).collect(), rest: self.cluster };
        let cluster: &dyn Cluster = if self.answers.is_empty() { self.cluster } else { &cluster };
        Verdict::of(self.policy, &self.tried_in(self.request, trial), cluster)
    }

    fn tried_in(&self, document: &Document<'a>, trial: &Trial) -> Document<'a> {
        document.replacing(|key, text| {
            let value = match trial.apply(text) {
                Cow::Borrowed(text) => self.settled.apply(text),
                Cow::Owned(text) => self.settled.apply(&text).into_owned().into(),
            };
            match (key.and_then(|key| self.wanted_in(key, text)), value) {
                (Some(Wanted::Number), value) => Some(Replacement::Number(value.parse().unwrap_or(1))),
                (Some(Wanted::Bool), value) => Some(Replacement::Bool(value == "true")),
                (_, Cow::Borrowed(_)) => None,
                (_, Cow::Owned(value)) if trial.is_unquoted && key.is_some() && !is_name(key) => {
                    Some(unquoted(value))
                }
                (_, Cow::Owned(value)) => Some(Replacement::Text(value)),
            }
        })
    }
}

/// The key of the finding's field or, for an item, of its list.
fn last_key(finding: &Finding) -> Option<&str> {
    let keys = finding.steps().filter_map(|step| match step {
        Step::Field(key) | Step::Key(key) => Some(key),
        Step::Index(_) => None,
    });
    keys.last()
}

pub(super) fn unquoted(value: String) -> Replacement {
    let number = value.parse().map(Replacement::Number).ok();
    number.or_else(|| value.parse().map(Replacement::Bool).ok()).unwrap_or(Replacement::Text(value))
}

/// An earlier answer, as it is in one trial.
struct Changed<'a> {
    resource: &'static Resource,
    namespace: String,
    name: String,
    /// Absent if the trial leaves it as it was.
    document: Option<Document<'a>>,
    answer: &'a Answer<'a>,
}

impl Changed<'_> {
    fn object(&self) -> Json<'_> {
        self.document.as_ref().unwrap_or(self.answer.readable()).root()
    }
}

struct TrialCluster<'a> {
    answers: Vec<Changed<'a>>,
    rest: &'a dyn Cluster,
}

impl Cluster for TrialCluster<'_> {
    fn get(
        &self,
        resource: &'static Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let is_wanted =
            |it: &&Changed| it.name == name && it.namespace == namespace && it.resource == resource;
        match self.answers.iter().find(is_wanted) {
            Some(answer) => Ok(Some(answer.object())),
            None => self.rest.get(resource, namespace, name),
        }
    }

    fn list(&self, listing: &Listing) -> Result<Vec<Json<'_>>, Unanswered> {
        let is_listed = |it: &&Changed| {
            it.resource == listing.resource && listing.namespace.is_none_or(|wanted| it.namespace == wanted)
        };
        let objects = self.answers.iter().filter(is_listed).map(Changed::object);
        Ok(objects.filter(|object| listing.keeps(*object)).collect())
    }

    fn can_i(&self, access: &Access) -> Result<bool, Unanswered> {
        self.rest.can_i(access)
    }

    fn max_lookups(&self) -> usize {
        self.rest.max_lookups()
    }

    fn coverage(&self, resource: &'static Resource) -> Coverage {
        self.rest.coverage(resource)
    }

    fn may_exist_unseen(&self, resource: &'static Resource, name: &str) -> bool {
        self.rest.may_exist_unseen(resource, name)
    }

    fn memo_of(&self, object: Json) -> Option<&Memo> {
        let mut answers = self.answers.iter().map(|changed| changed.answer);
        answers.find(|answer| answer.readable().root().is_same_place(object)).map(|answer| &answer.memo)
    }
}
