//! The annotations of a revision template, most of which tell the autoscaler what to do.

mod autoscaler;
mod keys;
pub(super) mod other_annotations;
pub(super) mod stray_keys;
pub(super) mod values;

use super::metadata::TextMap;
use crate::{Findings, Path, Severity};
pub(super) use autoscaler::Autoscaler;
use keys::Annotations;

/// Checks the annotations and labels of the template whose `metadata` is at `metadata_at`.
///
/// `autoscaler` is called at most once, and only if a rule needs `config-autoscaler`. It gives that and the
/// severity of a fault that depends on it, or `None` if a finding already says why it is unknown.
pub(super) fn check_template(
    annotations: &TextMap,
    labels: &TextMap,
    metadata_at: &Path,
    autoscaler: &mut dyn FnMut(&mut Findings) -> Option<(Autoscaler, Severity)>,
    findings: &mut Findings,
) {
    let annotations = Annotations { all: annotations, at: &metadata_at.field("annotations") };
    values::check(&annotations, autoscaler, findings);
    other_annotations::check(&annotations, findings);
    stray_keys::check_annotations(&annotations, findings);
    stray_keys::check_labels(labels, &metadata_at.field("labels"), findings);
}
