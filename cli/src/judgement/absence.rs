//! A policy words an absence for a cluster, one object at a time. Where the files were not expected to hold
//! the object, every such note on one kind gets the same words, so that a report says it once.

use tidegate_catalog::admission::resource_name;
use tidegate_rules::cluster::Resource;
use tidegate_rules::finding::Problem;
use tidegate_rules::kube::split_api_version;
use tidegate_rules::rule::NOT_CHECKED;
use tidegate_rules::{Finding, Severity};

/// Rewords the finding if it is such a note, and returns the policy's own message. `in_doubt` has the kinds
/// whose coverage the policy asked about, and the note is on the one that it names first.
pub(super) fn generalise(finding: &mut Finding, in_doubt: &[&Resource]) -> Option<String> {
    if finding.severity != Severity::Note || finding.problem == Problem::NotChecked {
        return None;
    }
    let named_at =
        |resource: &Resource| finding.message.to_ascii_lowercase().find(&resource.kind.to_ascii_lowercase());
    let &&Resource { api_version, kind, .. } =
        in_doubt.iter().min_by_key(|resource| named_at(resource).unwrap_or(usize::MAX))?;
    let (group, _) = split_api_version(api_version);
    let plural = [&resource_name(group, kind), group].join(".");
    finding.rule = &NOT_CHECKED;
    finding.problem = Problem::NotChecked;
    finding.help = format!(
        "pass the output of `kubectl get {} -A -o yaml` with `--context`",
        plural.trim_end_matches('.')
    );
    let message = format!(
        "some {kind} objects can only be seen in the cluster, so the rules that need them were skipped"
    );
    Some(std::mem::replace(&mut finding.message, message))
}
