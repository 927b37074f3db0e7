//! `tidegate check`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;

use crate::args::CheckArgs;
use crate::input::Object;
use crate::offline::{Outcome, Phase, Run};
use crate::report::{Exit, Located, Notice, NoticeKind, Report, Waivers};

/// Kinds that a reader could take to be covered, because they hold or make objects that are.
const RELATED_KINDS: &[(&str, &[&str])] = &[
    ("controlplane.cluster.x-k8s.io", &["KubeadmControlPlaneTemplate"]),
    ("bootstrap.cluster.x-k8s.io", &["KubeadmConfig", "KubeadmConfigTemplate"]),
    ("cluster.x-k8s.io", &["ClusterClass"]),
    ("policies.kubewarden.io", &["AdmissionPolicy", "AdmissionPolicyGroup"]),
    ("serving.knative.dev", &["Configuration", "DomainMapping"]),
    ("helm.toolkit.fluxcd.io", &["HelmRelease"]),
];

pub(super) fn run(args: &CheckArgs, out: &mut dyn Write) -> Result<Exit> {
    let waivers = Waivers::load(args.waivers.as_deref())?;
    let mut notices = Vec::new();
    let run = Run::load(&args.run, &mut notices)?;
    let outcomes = run.admit(Phase::Validating, args.changed_only, &mut notices, |object, outcome| {
        let Outcome::Admitted(admitted) = outcome else { return Ok((object, Err(outcome))) };
        let mut findings = Located::all(object, &admitted)?;
        let notices = waivers.apply(object, &mut findings)?;
        Ok((object, Ok((findings, notices))))
    })?;

    let mut report = Report { notices, is_strict: args.strict, ..Report::default() };
    let mut unmatched = Vec::new();
    for (object, outcome) in outcomes {
        match outcome {
            Ok((findings, notices)) => {
                report.checked.push((object, findings));
                report.notices.extend(notices);
            }
            Err(Outcome::Unchanged) => report.counts.unchanged += 1,
            Err(_) => unmatched.push(object),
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
