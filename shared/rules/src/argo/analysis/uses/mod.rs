//! Finds each use of templates in a Rollout or an Experiment, and holds it to the rules.

pub(super) mod arguments;
mod budget;
pub(super) mod metrics;
pub(super) mod patterns;
pub(super) mod set;
pub(super) mod sources;
mod template;
mod usage;
mod written;

use budget::Budget;
use patterns::StepPatterns;
use set::Library;
use sources::ExperimentFacts;
use usage::{Role, Use};
use written::{Analysis, Experiment, RolloutSpec, Strategy, entries};

use super::model::{SPEC, TemplateRef};
use crate::argo::review::Context;
use crate::json::Part;
use crate::rule::NOT_CHECKED;
use crate::{Json, Path};

const STEPS: Path = Path::new("spec.strategy.canary.steps");

pub(super) fn check_rollout(rollout: Json, context: &mut Context) {
    let Some(spec) = rollout.get("spec").decode::<RolloutSpec>(&SPEC, context.findings) else { return };
    let Strategy { canary, blue_green } = &spec.strategy;
    let steps =
        entries(&canary.steps).iter().enumerate().filter_map(|(index, step)| Some((index, step.readable()?)));

    let mut judge = Judge::of(rollout);
    steps
        .clone()
        .filter_map(|(_, step)| step.analysis.as_ref())
        .for_each(|step| judge.step_patterns.add(step));
    for (role, path, analysis) in [
        (Role::Promotion, "spec.strategy.blueGreen.prePromotionAnalysis", &blue_green.pre_promotion_analysis),
        (
            Role::Promotion,
            "spec.strategy.blueGreen.postPromotionAnalysis",
            &blue_green.post_promotion_analysis,
        ),
        (Role::Background, "spec.strategy.canary.analysis", &canary.analysis),
    ] {
        if let Some(analysis) = analysis.as_ref().and_then(Part::readable) {
            judge.analysis(role, analysis, &Path::new(path), context);
        }
    }
    for (index, step) in steps {
        if let Some(analysis) = &step.analysis {
            judge.analysis(Role::Step, analysis, &STEPS.index(index).field("analysis"), context);
        }
        if let Some(experiment) = &step.experiment {
            judge.experiment(
                Role::ExperimentStep,
                experiment,
                &STEPS.index(index).field("experiment"),
                context,
            );
        }
    }
}

pub(super) fn check_experiment(experiment: Json, context: &mut Context) {
    if let Some(spec) = experiment.get("spec").decode(&SPEC, context.findings) {
        Judge::of(experiment).experiment(Role::Experiment, &spec, &SPEC, context);
    }
}

/// What the uses of one object share.
struct Judge<'a> {
    object: Json<'a>,
    library: Library<'a>,
    step_patterns: StepPatterns<'a>,
    budget: Budget,
}

impl<'a> Judge<'a> {
    fn of(object: Json<'a>) -> Self {
        Self {
            object,
            library: Library::default(),
            step_patterns: StepPatterns::default(),
            budget: Budget::new(),
        }
    }

    fn analysis<'c: 'a>(
        &mut self,
        role: Role,
        analysis: &Analysis<'a>,
        at: &Path,
        context: &mut Context<'_, 'c>,
    ) {
        let usage = Use {
            role,
            at,
            templates: &analysis.templates,
            args: analysis.args.readable().map(Vec::as_slice),
            dry_run: entries(&analysis.dry_run),
            measurement_retention: entries(&analysis.measurement_retention),
        };
        self.check(&usage, context);
    }

    fn experiment<'c: 'a>(
        &mut self,
        role: Role,
        experiment: &Experiment<'a>,
        at: &Path,
        context: &mut Context<'_, 'c>,
    ) {
        let facts = ExperimentFacts::of(experiment);
        let list = at.field("analyses");
        for (index, analysis) in experiment.analyses.iter().enumerate() {
            let Some(analysis) = analysis.readable() else { continue };
            let usage = Use {
                role,
                at: &list.index(index),
                templates: &[TemplateRef {
                    template_name: analysis.template_name,
                    cluster_scope: analysis.cluster_scope,
                }],
                args: analysis.args.readable().map(Vec::as_slice),
                dry_run: entries(&experiment.dry_run),
                measurement_retention: entries(&experiment.measurement_retention),
            };
            if let Some(facts) = &facts {
                facts.check(&usage, context.findings);
            }
            self.check(&usage, context);
        }
    }

    fn check<'c: 'a>(&mut self, usage: &Use<'_, 'a>, context: &mut Context<'_, 'c>) {
        let had_budget = !self.budget.is_spent();
        if usage.role != Role::Experiment {
            sources::check_value_from(usage, self.object, &mut self.budget, context.findings);
        }
        if !had_budget {
            return;
        }
        if let Some(set) =
            self.library.gather(usage.templates, &usage.templates_at(), &mut self.budget, context)
        {
            metrics::check(usage, &set, context);
            arguments::check(usage, &set, context);
            patterns::check(usage, &set, &self.step_patterns, &mut self.budget, context);
        }
        if self.budget.is_spent() {
            context
                .findings
                .not_checked(
                    &NOT_CHECKED,
                    usage.at,
                    "this and later analyses have too much to compare in one request",
                )
                .severity(context.lookups.on_running_out)
                .help("use fewer analyses, or smaller templates");
        }
    }
}

/// Whether a Rollout or an Experiment uses any template.
#[cfg(not(target_family = "wasm"))]
pub(super) fn has_analysis(object: Json) -> bool {
    const FIELDS: [&str; 4] = [
        "spec.analyses",
        "spec.strategy.canary.analysis",
        "spec.strategy.blueGreen.prePromotionAnalysis",
        "spec.strategy.blueGreen.postPromotionAnalysis",
    ];
    let in_steps = object.at("spec.strategy.canary.steps").items();
    let in_steps = in_steps.flat_map(|step| [step.get("analysis"), step.at("experiment.analyses")]);
    FIELDS.map(|field| object.at(field)).into_iter().chain(in_steps).any(|analysis| !analysis.is_empty())
}
