//! The ConfigMap `config-domain`.

use super::data::Data;
use crate::Severity;
use crate::knative::domains::{Unreadable, read_entry};
use crate::kube::names::{SUBDOMAIN_HELP, is_subdomain};
use crate::rule::rules;

rules! {
    /// Each key of `config-domain` is a domain, and its value is empty or a YAML mapping.
    ///
    /// The value holds only the optional `selector` of the routes that get the domain, as a plain map of labels.
    /// Knative does not load the ConfigMap with anything else there. It does load a key that is not a domain,
    /// such as `*.example.com`, and then makes hosts that are not valid, so that is a warning.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-domain}
    ///  data:
    /// -  domain: apps.example.com
    /// +  apps.example.com: ""
    /// ```
    DOMAIN_ENTRY = "knative/domain-entry";

    /// Never rejects. Names an entry of `config-domain` that Knative may load, but that tidegate cannot read.
    ///
    /// Tidegate reads YAML without aliases or unusual numbers, and at most 128 KiB of it in one ConfigMap. It
    /// says so when an entry goes beyond that, because one that is skipped in silence would look sound.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-domain}
    ///  data:
    ///    example.com: |
    /// -    selector: {zone: 010}
    /// +    selector: {zone: "010"}
    /// ```
    UNSUPPORTED_DOMAIN_ENTRY = "knative/unsupported-domain-entry";
}

/// How much YAML is read in one ConfigMap, which bounds the time of a request. That is thousands of domains.
const MAX_BYTES: usize = 128 * 1024;
/// Starting the parser takes about as long as reading this much.
const BYTES_PER_ENTRY: usize = 32;

pub(super) fn check(data: &mut Data) {
    let mut bytes = 0;
    for (&domain, entry) in data.entries.iter().filter(|(key, _)| **key != "_example") {
        let at = data.at.key(domain);
        if !is_subdomain(domain.strip_suffix('.').unwrap_or(domain)) {
            data.findings
                .risky(&DOMAIN_ENTRY, &at, "the key is not a domain, so no route under it would become ready")
                .help(SUBDOMAIN_HELP);
        }
        let Some(entry) = entry.filter(|entry| !entry.is_empty()) else { continue };
        bytes += BYTES_PER_ENTRY + entry.len();
        if bytes > MAX_BYTES {
            data.findings
                .not_checked(
                    &UNSUPPORTED_DOMAIN_ENTRY,
                    &at,
                    "this and later entries are beyond what one request can read",
                )
                .help("use fewer or shorter selectors");
            return;
        }
        match read_entry(entry) {
            Ok(_) => {}
            Err(Unreadable::Invalid) => data
                .findings
                .invalid(
                    &DOMAIN_ENTRY,
                    &at,
                    format_args!(
                        "`{}` is not a YAML mapping whose `selector` maps labels to text",
                        entry.trim()
                    ),
                )
                .help("write the domain as the key, with `\"\"` or `selector: {app: shop}` as its value"),
            Err(Unreadable::Unsupported) => data
                .findings
                .not_checked(
                    &UNSUPPORTED_DOMAIN_ENTRY,
                    &at,
                    "the entry has YAML that this policy does not read",
                )
                .severity(Severity::Note)
                .help("write one document without aliases, and quote its numbers, to have it checked"),
        }
    }
}
