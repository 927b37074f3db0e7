//! Switches whose bad values Knative ignores.

use super::data::{Data, is_one_of};
use crate::rule::rules;

rules! {
    /// Each feature flag, and `external-domain-tls`, has one of the words that it takes.
    ///
    /// Knative reads any other value as if the key were absent, and says nothing. The usual slip is `true`,
    /// which leaves the feature off. This is a warning, because the ConfigMap still loads.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-features}
    ///  data:
    /// -  kubernetes.podspec-affinity: "true"
    /// +  kubernetes.podspec-affinity: enabled
    /// ```
    IGNORED_CONFIG_VALUE = "knative/ignored-config-value";
}

/// Warns if the first of these spellings that is present has none of the words, in any letter case.
pub(super) fn check_switch(data: &mut Data, spellings: &[&str], words: &[&str]) {
    if let Some((key, value)) = data.first_of(spellings)
        && !is_one_of(words, value)
    {
        data.findings
            .risky(
                &IGNORED_CONFIG_VALUE,
                &data.at.key(key),
                format_args!("Knative ignores `{value}`, and uses the default"),
            )
            .help(format_args!("use one of `{}`", words.join("`, `")));
    }
}
