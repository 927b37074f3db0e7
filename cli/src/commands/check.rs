//! `tidegate check`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;

use super::run::Run;
use crate::args::CheckArgs;
use crate::common::{Notice, NoticeKind};
use crate::findings::{CheckedObject, Waivers};
use crate::judgement::{Outcome, Phase};
use crate::objects::Object;
use crate::report::{Exit, Report};

/// Kinds that a reader could take to be covered, because they hold or make objects that are.
const RELATED_KINDS: &[(&str, &[&str])] = &[
    ("controlplane.cluster.x-k8s.io", &["KubeadmControlPlaneTemplate"]),
    ("bootstrap.cluster.x-k8s.io", &["KubeadmConfig", "KubeadmConfigTemplate"]),
    ("cluster.x-k8s.io", &["ClusterClass"]),
    ("policies.kubewarden.io", &["AdmissionPolicy", "AdmissionPolicyGroup"]),
    ("serving.knative.dev", &["Configuration", "DomainMapping"]),
    ("helm.toolkit.fluxcd.io", &["HelmRelease"]),
];

/// What the report needs to know of one object.
enum Conclusion<'r> {
    Checked { checked: CheckedObject<'r>, waiver_faults: Vec<Notice> },
    Unchanged,
    Unmatched(&'r Object),
}

pub(super) fn run(args: &CheckArgs, out: &mut dyn Write) -> Result<Exit> {
    let waivers = Waivers::load(args.waivers.as_deref())?;
    let mut notices = Vec::new();
    let mut run = Run::load(&args.run, &mut notices)?;
    run.judge.changed_only = args.changed_only;
    let conclusions = run.judge.admit(&run.input, Phase::Validating, &mut notices, |object, outcome| {
        Ok(match outcome {
            Outcome::Admitted(admitted) => {
                let mut checked = CheckedObject::new(object, admitted)?;
                Conclusion::Checked { waiver_faults: waivers.apply(&mut checked)?, checked }
            }
            Outcome::Unchanged => Conclusion::Unchanged,
            Outcome::Unmatched => Conclusion::Unmatched(object),
        })
    })?;

    let mut report = Report { notices, is_strict: args.strict, ..Report::default() };
    let mut unmatched = Vec::new();
    for conclusion in conclusions {
        match conclusion {
            Conclusion::Checked { checked, waiver_faults } => {
                report.checked.push(checked);
                report.notices.extend(waiver_faults);
            }
            Conclusion::Unchanged => report.counts.unchanged += 1,
            Conclusion::Unmatched(object) => unmatched.push(object),
        }
    }
    report.counts.unmatched = unmatched.len();
    report.counts.left_to_renderers = run.input.left_to_renderers;
    for group in &run.input.groups {
        report.counts.not_kubernetes += group.manifests.other_documents;
        report.counts.templates += group.manifests.templates;
    }
    report.notices.extend(waivers.unused().filter(|_| !args.changed_only));
    report.notices.extend(related_kinds(&unmatched));
    report.notices.extend(run.left_out(&args.run.reading));
    if report.checked.is_empty() && report.counts.unchanged == 0 {
        report.notices.push(Notice::general(NoticeKind::Warning, "no policy matched any object, so nothing was checked; `tidegate list` shows the kinds that are covered"));
    }
    report.write(args.output, args.verbose, out)?;
    Ok(report.exit())
}

fn related_kinds(unmatched: &[&Object]) -> Option<Notice> {
    let mut counts = BTreeMap::new();
    for Object { id, .. } in unmatched {
        if RELATED_KINDS.iter().any(|(group, kinds)| *group == id.group && kinds.contains(&id.kind.as_str()))
        {
            *counts.entry(&id.kind).or_insert(0) += 1;
        }
    }
    let listed: Vec<_> = counts.iter().map(|(kind, count)| format!("{kind} ({count})")).collect();
    (!listed.is_empty()).then(|| {
        Notice::general(
            NoticeKind::Info,
            format!("related kinds that no policy covers: {}", listed.join(", ")),
        )
    })
}
