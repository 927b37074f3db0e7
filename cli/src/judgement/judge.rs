//! Takes every object of a run through admission.

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::admission::{Admission, Admitted, Phase};
use super::policies::Policies;
use super::store::{Holdings, Store};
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
    /// Objects that answer lookups but are not judged.
    pub(crate) context: Vec<Object>,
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
        let context = Holdings::of(&self.context, &self.policies)?;
        let [written_context, derived_context] = context.indexed();
        let mut conclusions = Vec::new();
        self.progress.inc_length(input.groups.iter().map(|group| group.manifests.objects.len() as u64).sum());
        for group in &input.groups {
            let own = Holdings::of(&group.manifests.objects, &self.policies)?;
            let [written, derived] = own.indexed();
            let stores: [&dyn Store; 4] = [&written, &derived, &written_context, &derived_context];
            let is_covered = |object: &Object| self.policies.cover(object);
            let pairs =
                self.base.as_ref().map(|base| base.pair(group, is_covered, notices)).unwrap_or_default();
            let admit = |object| {
                self.progress.inc(1);
                conclude(object, self.outcome(object, pairs.old_of(object), &stores, last_phase)?)
            };
            conclusions.extend(group.manifests.objects.par_iter().map(admit).collect::<Result<Vec<_>>>()?);
        }
        self.progress.finish_and_clear();
        Ok(conclusions)
    }

    fn outcome(
        &self,
        object: &Object,
        old: Option<&Object>,
        stores: &[&dyn Store],
        last_phase: Phase,
    ) -> Result<Outcome> {
        if !self.policies.cover(object) {
            return Ok(Outcome::Unmatched);
        }
        if self.changed_only && old.is_some_and(|old| old.is_same_as(object)) {
            return Ok(Outcome::Unchanged);
        }
        let admitted = Admission::new(object, &self.policies, stores).run(old, last_phase)?;
        Ok(admitted.map_or(Outcome::Unmatched, Outcome::Admitted))
    }
}
