//! The arguments of a set: who declares each, and where its value comes from.

use std::collections::{BTreeMap, BTreeSet};

use super::set::Set;
use super::usage::{Role, Use};
use crate::argo::analysis::model::{Argument, TemplateRef};
use crate::argo::analysis::placeholders::holds_placeholder;
use crate::argo::analysis::schedule::UNKNOWN;
use crate::argo::review::Context;
use crate::rule::rules;

rules! {
    /// An argument has one default among the templates of an analysis.
    ///
    /// The controller refuses two different ones, even if the Rollout passes a value. In an analysis that the
    /// release waits for, it also refuses `value` beside `valueFrom`. `onMismatch` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis: {templates: [{templateName: health}, {templateName: latency}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec: {args: [{name: port, value: "8080"}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: latency}
    ///  spec:
    ///    metrics: [{name: latency}]
    /// -  args: [{name: port, value: "9090"}]
    /// +  args: [{name: metrics-port, value: "9090"}]
    /// ```
    DEFAULT = "argo/argument-default";

    /// An analysis passes each argument that has no default.
    ///
    /// Otherwise the controller cannot start the run, even if no metric uses the argument. A default is a `value`
    /// or a `secretKeyRef`; a `fieldRef` works only in the Rollout. In a background analysis, only the declaring
    /// template's own default counts. `onMismatch` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis:
    ///          templates: [{templateName: health}]
    /// +        args: [{name: service, value: web}]
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec: {args: [{name: service}]}
    /// ```
    PASSED = "argo/argument-passed";

    /// A template declares each argument that a metric of the analysis uses.
    ///
    /// Passing an argument does not declare it. In an analysis that the release waits for, the metric's own
    /// template must do so; elsewhere any template of the analysis may. `onMismatch` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis: {templates: [{templateName: health}], args: [{name: service, value: web}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec:
    /// +  args: [{name: service}]
    ///    metrics: [{name: health, provider: {web: {url: "http://{{args.service}}/health"}}}]
    /// ```
    DECLARED = "argo/argument-declared";

    /// A metric's count, limits and durations are still sound with the analysis's arguments filled in.
    ///
    /// The controller checks them only when a run starts, and then aborts the release. `onMismatch` decides
    /// whether this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis:
    ///          templates: [{templateName: health}]
    /// -        args: [{name: every, value: "30"}]
    /// +        args: [{name: every, value: 30s}]
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec:
    ///    args: [{name: every}]
    ///    metrics: [{name: health, interval: "{{args.every}}"}]
    /// ```
    FITS = "argo/argument-fits";
}

/// By name, the declaration that counts and its template.
type Declared<'a> = BTreeMap<&'a str, (Argument<'a>, TemplateRef<'a>)>;

/// By name, the value that a use passes, or `None` if that is known only when the analysis runs.
type Passed<'a> = BTreeMap<&'a str, Option<&'a str>>;

pub(super) fn check(usage: &Use, set: &Set, context: &mut Context) {
    let declared = merge(usage, set, context);
    check_declared(usage, set, &declared, context);
    if let Some(args) = usage.args {
        let passed = args.iter().filter_map(|argument| passing(argument, usage)).collect();
        check_passed(usage, set, &declared, &passed, context);
        check_fit(usage, set, &declared, &passed, context);
    }
}

/// As in the controller, the first declaration with a `value` counts, or else the last one.
fn merge<'a>(usage: &Use, set: &Set<'a>, context: &mut Context) -> Declared<'a> {
    let at = &usage.templates_at();
    let mut declared = Declared::new();
    for (argument, template) in declarations(set) {
        let name = argument.name;
        if usage.is_blocking() && argument.value.is_some() && argument.value_from.is_some() {
            context
                .findings
                .invalid(
                    &DEFAULT,
                    at,
                    format_args!("{template} gives the argument `{name}` both `value` and `valueFrom`"),
                )
                .severity(context.on_mismatch)
                .help("keep one of the two");
        }
        match declared.get(name) {
            Some((Argument { value: Some(first), .. }, other)) => {
                if argument.value.is_some_and(|value| value != *first) {
                    context
                        .findings
                        .invalid(
                            &DEFAULT,
                            at,
                            format_args!(
                                "the argument `{name}` has one value in {other} and another in {template}"
                            ),
                        )
                        .severity(context.on_mismatch)
                        .help("make the values equal, remove one, or rename one of the arguments");
                }
            }
            _ => _ = declared.insert(name, (argument, template)),
        }
    }
    declared
}

fn declarations<'a>(set: &Set<'a>) -> impl Iterator<Item = (Argument<'a>, TemplateRef<'a>)> {
    set.templates
        .iter()
        .flat_map(|template| template.spec.args.iter().map(|argument| (*argument, template.name)))
}

fn passing<'a>(argument: &Argument<'a>, usage: &Use) -> Option<(&'a str, Option<&'a str>)> {
    let value = match usage.role {
        // The controller drops the `valueFrom` of an Experiment's argument.
        Role::Experiment => Some(argument.value?),
        _ if argument.value_from.is_some() => None,
        _ => Some(argument.value.unwrap_or_default()),
    };
    Some((argument.name, value.filter(|value| !holds_placeholder(value))))
}

fn check_declared(usage: &Use, set: &Set, declared: &Declared, context: &mut Context) {
    for template in &set.templates {
        for (argument, metric) in &template.undeclared {
            if usage.is_blocking() || (set.is_complete && !declared.contains_key(argument)) {
                let message = format_args!(
                    "the metric `{metric}` of {} uses the argument `{argument}`, which that template does not declare",
                    template.name
                );
                context
                    .findings
                    .invalid(&DECLARED, &usage.templates_at(), message)
                    .severity(context.on_mismatch)
                    .help("add it to the template's `spec.args`; passing it does not declare it");
            }
        }
    }
}

fn check_passed(usage: &Use, set: &Set, declared: &Declared, passed: &Passed, context: &mut Context) {
    let without_own_default = declarations(set).filter(|(argument, _)| {
        usage.role == Role::Background && argument.value.is_none() && argument.value_from.is_none()
    });
    let without_any_default = (declared.values().copied())
        .filter(|(argument, _)| set.is_complete && argument.value.is_none() && !argument.is_from_a_secret());

    let mut reported = BTreeSet::new();
    for (argument, template) in without_own_default.chain(without_any_default) {
        let name = argument.name;
        if passed.contains_key(name) || !reported.insert(name) {
            continue;
        }
        let help = match usage.role {
            Role::Experiment => {
                "pass it with a `value`, since an Experiment ignores `valueFrom`, or give it a default in the template"
            }
            _ if argument.value_from.is_some() => {
                "pass it here; in a template, `valueFrom` works only with `secretKeyRef`"
            }
            _ => "pass it here, or give it a default in that template",
        };
        let message =
            format_args!("the argument `{name}` is not passed, and {template} has no default for it");
        context
            .findings
            .required(&PASSED, &usage.at.field("args"), message)
            .severity(context.on_mismatch)
            .help(help);
    }
}

fn check_fit(usage: &Use, set: &Set, declared: &Declared, passed: &Passed, context: &mut Context) {
    let value_of = |name: &str| {
        let (argument, _) = declared.get(name).filter(|(argument, _)| !argument.is_from_a_secret())?;
        passed.get(name).copied().unwrap_or(argument.value)
    };
    for template in &set.templates {
        for metric in &template.metrics {
            let Some(schedule) = &metric.schedule else { continue };
            let reported_in_the_template = schedule.faults(UNKNOWN);
            for fault in
                schedule.faults(&value_of).iter().filter(|fault| !reported_in_the_template.contains(fault))
            {
                let message = format_args!(
                    "the arguments do not fit `{}` of the metric `{}` of {}: {}",
                    fault.field, metric.name, template.name, fault.message
                );
                context
                    .findings
                    .invalid(&FITS, &usage.at.field("args"), message)
                    .severity(context.on_mismatch)
                    .help(fault.help);
            }
        }
    }
}
