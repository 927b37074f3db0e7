//! One use of templates, in the same form wherever it is written.

use crate::Path;
use crate::argo::analysis::model::{Argument, MetricPattern, TemplateRef};

/// Where a use stands. The controller holds each to different rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Step,
    /// Before or after a blue-green promotion.
    Promotion,
    Background,
    ExperimentStep,
    Experiment,
}

pub(super) struct Use<'u, 'a> {
    pub(super) role: Role,
    /// The analysis, or an experiment's entry of `analyses`.
    pub(super) at: &'u Path<'u>,
    pub(super) templates: &'u [TemplateRef<'a>],
    /// `None` if they cannot be read.
    pub(super) args: Option<&'u [Argument<'a>]>,
    pub(super) dry_run: &'u [MetricPattern<'a>],
    pub(super) measurement_retention: &'u [MetricPattern<'a>],
}

impl Use<'_, '_> {
    /// Whether the release waits for it.
    pub(super) fn is_blocking(&self) -> bool {
        matches!(self.role, Role::Step | Role::Promotion)
    }

    pub(super) fn is_in_an_experiment(&self) -> bool {
        matches!(self.role, Role::ExperimentStep | Role::Experiment)
    }

    /// Where a fault of its templates is reported.
    pub(super) fn templates_at(&self) -> Path<'_> {
        if self.is_in_an_experiment() { *self.at } else { self.at.field("templates") }
    }
}
