//! Plays the API server: picks the policies for each object, runs them, and answers their lookups.

mod admission;
mod cluster;
mod knative;
mod pairing;
mod policies;

use std::path::Path;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

pub(crate) use admission::{Admitted, Phase};

use crate::args::{Reading, RunArgs};
use crate::input::base::Base;
use crate::input::{Group, Input, Loader, Object, STDIN};
use crate::report::Notice;
use admission::Admission;
use cluster::{Indexed, Store};
use policies::Active;

/// What became of one object.
pub(crate) enum Outcome {
    Unmatched,
    Unchanged,
    Admitted(Admitted),
}

/// Everything that a run reads.
pub(crate) struct Run {
    pub(crate) input: Input,
    policies: Vec<Active>,
    context: Vec<Object>,
    base: Option<Base>,
    progress: ProgressBar,
}

impl Run {
    pub(crate) fn load(args: &RunArgs, notices: &mut Vec<Notice>) -> Result<Self> {
        let all_paths = args.paths.iter().chain(&args.context).chain(&args.policies);
        ensure!(
            all_paths.filter(|path| *path == Path::new(STDIN)).count() < 2,
            "standard input can be read only once; save one of the inputs to a file"
        );
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {elapsed}")?;
        let progress = ProgressBar::new(0).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
        let loader = Loader {
            reading: &args.reading,
            rendering: &args.rendering,
            exclude: &args.exclude,
            progress: &progress,
        };
        // The renderer's flags are meant for the manifests under review, not for the policies' own chart.
        let unflagged = Loader { rendering: &crate::args::Rendering::default(), ..loader };
        let deployed = (!args.policies.is_empty())
            .then(|| unflagged.load_support(&args.policies, notices))
            .transpose()?;
        let policies = policies::choose(deployed.as_deref(), &args.only, &args.skip, notices)?;
        let mut input = loader.load(&args.paths)?;
        notices.append(&mut input.notices);
        let context = loader.load_support(&args.context, notices)?;
        let base = args
            .base
            .as_ref()
            .map(|base| Base::load(base, &args.paths, &input, loader, notices))
            .transpose()?;
        Ok(Self { input, policies, context, base, progress })
    }

    /// A notice for each file that no renderer read, though a policy covers an object in it.
    pub(crate) fn left_out(&self, reading: &Reading) -> Vec<Notice> {
        self.input.left_out(reading, |object| self.covers(object))
    }

    fn covers(&self, object: &Object) -> bool {
        self.policies.iter().any(|policy| policy.covers(object))
    }

    /// Admits every object, and gives what `conclude` makes of each, in the order of the input.
    pub(crate) fn admit<'r, T: Send>(
        &'r self,
        last_phase: Phase,
        changed_only: bool,
        notices: &mut Vec<Notice>,
        conclude: impl Fn(&'r Object, Outcome) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let derived_context = knative::config_maps(&self.context)?;
        let context = [&self.context, &derived_context].map(|objects| Indexed::of(objects, &self.policies));
        let mut conclusions = Vec::new();
        for Group { manifests, .. } in &self.input.groups {
            self.progress.inc_length(manifests.objects.len() as u64);
        }
        for group in &self.input.groups {
            let objects = &group.manifests.objects;
            let derived = knative::config_maps(objects)?;
            let own = [objects, &derived].map(|objects| Indexed::of(objects, &self.policies));
            let stores: [&dyn Store; 4] = [&own[0], &own[1], &context[0], &context[1]];
            let is_covered = |object: &&Object| self.covers(object);
            let pairs = self.base.as_ref().map(|base| {
                pairing::pair(objects.iter().filter(is_covered), base.candidates_for(group), notices)
            });
            let admit = |object| {
                self.progress.inc(1);
                let old = pairs.as_ref().and_then(|pairs| pairs.old_of(object));
                let outcome = if !is_covered(&object) {
                    Outcome::Unmatched
                } else if changed_only && old.is_some_and(|old| old.is_same_as(object)) {
                    Outcome::Unchanged
                } else {
                    Admission::new(object, &self.policies, &stores)
                        .run(old, last_phase)?
                        .map_or(Outcome::Unmatched, Outcome::Admitted)
                };
                conclude(object, outcome)
            };
            conclusions.extend(objects.par_iter().map(admit).collect::<Result<Vec<_>>>()?);
        }
        self.progress.finish_and_clear();
        Ok(conclusions)
    }
}
