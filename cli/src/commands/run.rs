//! What `check` and `mutate` both begin with.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::args::{Reading, Rendering, RunArgs};
use crate::common::Notice;
use crate::common::paths::is_stdin;
use crate::judgement::{Judge, Policies};
use crate::objects::{Base, Input, Loader};

/// Everything that a run reads.
pub(super) struct Run {
    pub(super) input: Input,
    pub(super) judge: Judge,
}

impl Run {
    pub(super) fn load(args: &RunArgs, notices: &mut Vec<Notice>) -> Result<Self> {
        let all_paths = args.paths.iter().chain(&args.context).chain(&args.policies);
        ensure!(
            all_paths.filter(|path| is_stdin(path)).count() < 2,
            "standard input can be read only once; save one of the inputs to a file"
        );
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {elapsed}")?;
        let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        let loader = Loader {
            reading: &args.reading,
            rendering: &args.rendering,
            exclude: &args.exclude,
            progress: &progress,
        };
        // The renderer's flags are meant for the manifests under review, not for the policies' own chart.
        let policy_loader = Loader { rendering: &Rendering::default(), ..loader };
        let policy_manifests = (!args.policies.is_empty())
            .then(|| policy_loader.load_support(&args.policies, notices))
            .transpose()?;
        let policies =
            Policies::choose(policy_manifests.as_deref(), &args.only, &args.skip, &BTreeMap::new(), notices)?;
        let mut input = loader.load(&args.paths)?;
        notices.append(&mut input.notices);
        notices
            .extend(policies.unlisted_notice(input.groups.iter().flat_map(|group| &group.manifests.objects)));
        let context =
            (!args.context.is_empty()).then(|| loader.load_support(&args.context, notices)).transpose()?;
        let base = args
            .base
            .as_ref()
            .map(|base| Base::load(base, &args.paths, &input, loader, notices))
            .transpose()?;
        Ok(Self { input, judge: Judge { policies, context, base, changed_only: false, progress } })
    }

    /// A notice for each file that no renderer read, though a policy covers an object in it.
    pub(super) fn left_out(&self, reading: &Reading) -> Vec<Notice> {
        self.input.left_out(reading, |object| self.judge.policies.cover(object))
    }
}
