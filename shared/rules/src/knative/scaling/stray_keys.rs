//! Autoscaling keys that Knative admits and then ignores.

use std::fmt;

use super::autoscaler::KPA;
use super::keys::{self, Annotations, PREFIX};
use crate::knative::metadata::TextMap;
use crate::rule::rules;
use crate::settings::nearest;
use crate::{Findings, Path};

rules! {
    /// Each autoscaling key of a template is an annotation that the autoscaler reads.
    ///
    /// Knative ignores a key that is misspelt or stands among the labels, so the Revision scales by the
    /// defaults and nothing says why. This is a warning. A class other than the KPA may have keys of its own,
    /// so its annotations are left alone.
    ///
    /// ```diff
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      metadata:
    ///        annotations:
    /// -        autoscaling.knative.dev/minscale: "1"
    /// +        autoscaling.knative.dev/min-scale: "1"
    /// ```
    IGNORED_SCALING_KEY = "knative/ignored-scaling-key";
}

pub(super) fn check_annotations(annotations: &Annotations, findings: &mut Findings) {
    if annotations.class().is_some_and(|class| class != KPA) {
        return;
    }
    for key in annotations.all.keys() {
        let Some(name) = stray_name(key) else { continue };
        // The search for the nearest key runs only for a finding that is kept.
        let help = fmt::from_fn(|f| {
            let nearest = nearest(name, keys::ALL.iter().map(|key| key.name)).unwrap_or_default();
            write!(f, "correct it or remove it; the nearest key is `{PREFIX}{nearest}`")
        });
        findings
            .risky(&IGNORED_SCALING_KEY, &annotations.at.key(key), "the autoscaler does not read this key")
            .help(help);
    }
}

/// The name in a key that is meant for the autoscaler, if either the name or the prefix is wrong.
fn stray_name(key: &str) -> Option<&str> {
    let is_known = |name| keys::ALL.iter().any(|key| key.is_spelt(name));
    if let Some(name) = key.strip_prefix(PREFIX) {
        return (!is_known(name)).then_some(name);
    }
    // Other parts of Knative have keys such as `class`, but none that counts Pods.
    let (prefix, name) = key.rsplit_once(['/', '.'])?;
    let counts_pods =
        [keys::MIN_SCALE, keys::MAX_SCALE, keys::INITIAL_SCALE].iter().any(|key| key.is_spelt(name));
    (counts_pods && prefix.contains("knative")).then_some(name)
}

pub(super) fn check_labels(labels: &TextMap, at: &Path, findings: &mut Findings) {
    for key in labels.keys().filter(|key| key.starts_with(PREFIX)) {
        findings
            .risky(&IGNORED_SCALING_KEY, &at.key(key), "the autoscaler does not read labels")
            .help("move it to the template's `annotations`");
    }
}
