//! What `check` and `mutate` both begin with.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::args::{Reading, Rendering, RunArgs};
use crate::common::paths::is_stdin;
use crate::common::{Notice, NoticeKind};
use crate::config::Config;
use crate::judgement::{Judge, Policies};
use crate::objects::{Base, Input, Loader};
use crate::sources::Exclusions;

/// Everything that a run reads.
pub(super) struct Run {
    pub(super) config: Config,
    /// That of the flags, with the variables of the file.
    pub(super) reading: Reading,
    pub(super) input: Input,
    pub(super) judge: Judge,
}

impl Run {
    pub(super) fn load(args: &RunArgs, changed_only: bool, notices: &mut Vec<Notice>) -> Result<Self> {
        let all_paths = args.paths.iter().chain(&args.context).chain(&args.policies);
        ensure!(
            all_paths.filter(|path| is_stdin(path)).count() < 2,
            "standard input can be read only once; save one of the inputs to a file"
        );
        let config = Config::of_run(args)?;
        let here = [PathBuf::from(".")];
        let paths = first_given([&args.paths, &config.paths]).unwrap_or(&here);
        // Of two values for one name, the later counts.
        let variables = [&config.variables[..], &args.reading.variables].concat();
        let reading = Reading { variables, ..args.reading.clone() };
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {elapsed}")?;
        let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        let loader = Loader {
            reading: &reading,
            rendering: &args.rendering,
            exclusions: &Exclusions::new(&args.exclude, &config.exclude, config.folder())?,
            progress: &progress,
        };
        // The renderer's flags are meant for the manifests under review, not for the policies' own chart.
        let policy_loader = Loader { rendering: &Rendering::default(), ..loader };
        let policy_manifests =
            first_given([&args.policies]).map(|paths| policy_loader.load_support(paths, notices));
        let policies =
            Policies::choose(policy_manifests.as_deref(), &args.only, &args.skip, &config.policies, notices)?;
        let mut input = loader.load(paths);
        let context =
            first_given([&args.context, &config.context]).map(|paths| loader.load_support(paths, notices));
        let base =
            args.base.as_ref().map(|base| Base::load(base, paths, &input, loader, notices)).transpose()?;
        notices.extend(match &base {
            Some(base) => base.weigh_notices(&mut input, changed_only),
            None => input.take_notices(),
        });
        notices.extend(input.ignored_notice());
        notices
            .extend(policies.unlisted_notice(input.groups.iter().flat_map(|group| &group.manifests.objects)));
        if let Some((file, _)) =
            config.file.as_ref().zip(base.as_ref()).filter(|(file, base)| base.has_changed(file))
        {
            notices.push(Notice::about(
                NoticeKind::Info,
                file,
                "this change edits the settings that it is checked by",
            ));
        }
        Ok(Self { config, reading, input, judge: Judge { policies, context, base, changed_only, progress } })
    }

    /// A notice for each file that no renderer read, though a policy covers an object in it.
    pub(super) fn left_out(&self) -> Vec<Notice> {
        self.input.left_out(&self.reading, |object| self.judge.policies.cover(object))
    }
}

fn first_given<const N: usize>(lists: [&Vec<PathBuf>; N]) -> Option<&[PathBuf]> {
    lists.into_iter().map(Vec::as_slice).find(|paths| !paths.is_empty())
}
