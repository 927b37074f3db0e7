//! Takes every object of a run through admission.

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::admission::{Admission, Admitted, Phase};
use super::holdings::Holdings;
use super::knative::{self, History, REVISION};
use super::policies::Policies;
use super::store::{Indexed, Store};
use super::surroundings::Surroundings;
use crate::common::Notice;
use crate::objects::{Base, Input, Object};

/// What became of one object.
pub(crate) enum Outcome {
    /// No policy was sent it.
    Unmatched,
    /// It is the same in `--base`, and only changes are judged.
    Unchanged,
    Admitted(Admitted),
}

/// All that objects are judged by, apart from each other.
pub(crate) struct Judge {
    pub(crate) policies: Policies,
    /// Objects that answer lookups but are not judged. If they are given, they speak for the cluster.
    pub(crate) context: Option<Vec<Object>>,
    pub(crate) base: Option<Base>,
    pub(crate) changed_only: bool,
    pub(crate) progress: ProgressBar,
}

impl Judge {
    /// Admits every object, and returns what `conclude` makes of each, in the order of the input.
    /// `conclude` runs in parallel, and lets the caller drop what it does not need at once.
    pub(crate) fn admit<'i, T: Send>(
        &self,
        input: &'i Input,
        last_phase: Phase,
        notices: &mut Vec<Notice>,
        conclude: impl Fn(&'i Object, Outcome) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let context = Holdings::of(self.context.as_deref().unwrap_or_default(), &self.policies)?;
        let context = context.indexed();
        // An add-on is installed once for a cluster, usually by another root than the applications'.
        let installed = input.groups.iter().map(|group| knative::config_maps(&group.manifests.objects));
        let installed = installed.collect::<Result<Vec<_>>>()?;
        let installed = Indexed::of(installed.iter().flatten());
        let mut conclusions = Vec::new();
        self.progress.inc_length(input.groups.iter().map(|group| group.manifests.objects.len() as u64).sum());
        for group in &input.groups {
            let objects = &group.manifests.objects;
            let is_covered = |object: &Object| self.policies.cover(object);
            let pairs = self.base.as_ref().map(|base| base.pair(group, is_covered, notices));
            let mut own = Holdings::of(objects, &self.policies)?;
            if let Some(pairs) = pairs.as_ref().filter(|_| !context.written.holds(&REVISION)) {
                own.implied.extend(knative::previous_revisions(objects, pairs)?);
            }
            let own = own.indexed();
            let surroundings = Surroundings {
                stores: &[
                    &own.written,
                    &own.configured,
                    &context.written,
                    &context.configured,
                    &own.implied,
                    &context.implied,
                    &installed,
                ],
                context: self.context.is_some().then_some(&context.written),
                history: &History::of(objects, pairs.as_ref())?,
                alb_actions: [own.alb_actions, context.alb_actions],
            };
            let admit = |object| {
                self.progress.inc(1);
                let old = pairs.as_ref().and_then(|pairs| pairs.old_of(object));
                conclude(object, self.outcome(object, old, &surroundings, last_phase)?)
            };
            conclusions.extend(objects.par_iter().map(admit).collect::<Result<Vec<_>>>()?);
        }
        self.progress.finish_and_clear();
        Ok(conclusions)
    }

    fn outcome(
        &self,
        object: &Object,
        old: Option<&Object>,
        surroundings: &Surroundings,
        last_phase: Phase,
    ) -> Result<Outcome> {
        if !self.policies.cover(object) {
            return Ok(Outcome::Unmatched);
        }
        if self.changed_only && old.is_some_and(|old| old.is_same_as(object)) {
            return Ok(Outcome::Unchanged);
        }
        let admitted = Admission::new(object, &self.policies, surroundings).run(old, last_phase)?;
        let has_nothing_to_say = admitted.judged_by.is_empty() && admitted.findings.is_empty();
        Ok(if has_nothing_to_say { Outcome::Unmatched } else { Outcome::Admitted(admitted) })
    }
}
