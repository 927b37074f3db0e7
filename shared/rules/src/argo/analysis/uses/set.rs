//! A use's set: the templates that it names, and all that those name in turn.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::budget::{Budget, MISS_BYTES};
use super::template::Template;
use crate::argo::analysis::model::TemplateRef;
use crate::argo::review::Context;
use crate::cluster::Resource;
use crate::lookups::Reference;
use crate::rule::{NOT_CHECKED, rules};
use crate::{Path, Severity, kinds};

rules! {
    /// Each template that an analysis names exists, and so does each that those name.
    ///
    /// The controller marks the Rollout as invalid until it does. A ClusterAnalysisTemplate is found only with
    /// `clusterScope: true`. `onMissingReference` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis:
    /// -        templates: [{templateName: health}]
    /// +        templates: [{templateName: health, clusterScope: true}]
    ///  ---
    ///  kind: ClusterAnalysisTemplate
    ///  metadata: {name: health}
    /// ```
    EXISTS = "argo/template-exists";

    /// No template of an analysis reaches itself through `spec.templates`.
    ///
    /// The controller follows the references until it crashes, which stops every Rollout. `onMismatch` decides
    /// whether this rejects.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        analysis: {templates: [{templateName: health}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: health}
    ///  spec: {templates: [{templateName: common}]}
    ///  ---
    ///  kind: AnalysisTemplate
    ///  metadata: {name: common}
    ///  spec:
    ///    metrics: []
    /// -  templates: [{templateName: health}]
    /// ```
    CYCLE = "argo/template-cycle";
}

const TEMPLATE: Resource = kinds::ANALYSIS_TEMPLATE.reading(&["spec"]);
const CLUSTER_TEMPLATE: Resource = kinds::CLUSTER_ANALYSIS_TEMPLATE.reading(&["spec"]);

pub(super) struct Set<'a> {
    /// Each once, in the order in which the controller merges them.
    pub(super) templates: Vec<Rc<Template<'a>>>,
    /// Whether every template was found. If not, a missing one may hold what a rule looks for.
    pub(super) is_complete: bool,
}

enum Entry<'a> {
    Found(Rc<Template<'a>>),
    Absent,
    /// A finding already says why it is not known.
    Unknown,
}

/// The templates that one object's uses have asked for, so that each is read once.
#[derive(Default)]
pub(super) struct Library<'a>(BTreeMap<TemplateRef<'a>, Entry<'a>>);

enum Move<'a> {
    Enter(TemplateRef<'a>),
    Leave(TemplateRef<'a>),
}

#[derive(PartialEq)]
enum Visit {
    /// The walk is among the templates that this one includes.
    Open,
    Done,
}

impl<'a> Library<'a> {
    /// Walks the templates depth first, and reports those that are missing or reach themselves.
    /// Returns `None` if the budget ran out.
    pub(super) fn gather<'c: 'a>(
        &mut self,
        named: &[TemplateRef<'a>],
        at: &Path,
        budget: &mut Budget,
        context: &mut Context<'_, 'c>,
    ) -> Option<Set<'a>> {
        let mut set = Set { templates: Vec::new(), is_complete: true };
        let (mut visits, mut in_a_cycle) = (BTreeMap::new(), None);
        let mut moves: Vec<_> = named.iter().rev().copied().map(Move::Enter).collect();
        while let Some(next) = moves.pop() {
            match next {
                Move::Leave(name) => _ = visits.insert(name, Visit::Done),
                Move::Enter(name) if visits.get(&name) == Some(&Visit::Open) => {
                    in_a_cycle = in_a_cycle.or(Some(name))
                }
                Move::Enter(name) if visits.contains_key(&name) => {}
                Move::Enter(name) => {
                    visits.insert(name, Visit::Open);
                    moves.push(Move::Leave(name));
                    if let Some(template) = self.get(name, at, context) {
                        budget.spend(template.cost)?;
                        moves.extend(template.spec.templates.iter().rev().copied().map(Move::Enter));
                        set.templates.push(template);
                    } else {
                        budget.spend(MISS_BYTES)?;
                        set.is_complete = false;
                    }
                }
            }
        }
        if let Some(name) = in_a_cycle {
            context
                .findings
                .forbidden(
                    &CYCLE,
                    at,
                    format_args!(
                        "{name} reaches itself through `spec.templates`, which crashes the controller"
                    ),
                )
                .severity(context.on_mismatch)
                .help("remove one of the references that form the cycle");
        }
        let (namespaced, cluster_wide): (Vec<_>, Vec<_>) =
            set.templates.into_iter().partition(|template| !template.name.cluster_scope);
        Some(Set { templates: [namespaced, cluster_wide].concat(), ..set })
    }

    /// Returns `None` if the template is missing or unknown; a finding says so.
    fn get<'c: 'a>(
        &mut self,
        name: TemplateRef<'a>,
        at: &Path,
        context: &mut Context<'_, 'c>,
    ) -> Option<Rc<Template<'a>>> {
        match self.0.entry(name).or_insert_with(|| look_up(name, at, context)) {
            Entry::Found(template) => return Some(Rc::clone(template)),
            Entry::Unknown => {}
            Entry::Absent => {
                let (resource, help) = if name.cluster_scope {
                    (
                        &CLUSTER_TEMPLATE,
                        "create it, correct the name, or remove `clusterScope` for a template of this namespace",
                    )
                } else {
                    (
                        &TEMPLATE,
                        "create it in this namespace, correct the name, or set `clusterScope: true` for a ClusterAnalysisTemplate",
                    )
                };
                let severity = context.severity_of_absence(resource);
                context
                    .findings
                    .not_found(&EXISTS, at, format_args!("there is no {name}"))
                    .severity(severity)
                    .help(help);
            }
        }
        None
    }
}

fn look_up<'a, 'c: 'a>(name: TemplateRef<'a>, at: &Path, context: &mut Context<'_, 'c>) -> Entry<'a> {
    let (resource, namespace) =
        if name.cluster_scope { (&CLUSTER_TEMPLATE, "") } else { (&TEMPLATE, context.namespace) };
    match context.lookups.get(resource, namespace, name.template_name, at, context.findings) {
        Reference::Absent => Entry::Absent,
        Reference::Unknown => Entry::Unknown,
        Reference::Found(object) => {
            if let Some(template) = Template::read(name, object) {
                return Entry::Found(Rc::new(template));
            }
            context
                .findings
                .not_checked(&NOT_CHECKED, at, format_args!("{name} has a field of the wrong type"))
                .severity(Severity::Note)
                .help("repair the template");
            Entry::Unknown
        }
    }
}
