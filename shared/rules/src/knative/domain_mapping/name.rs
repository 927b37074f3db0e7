//! The name of a DomainMapping, which is its domain.

use crate::knative::metadata::{Metadata, NAME_AT};
use crate::kube::names::{MAX_SUBDOMAIN_BYTES, is_dns_label};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A DomainMapping is named after its domain, which is outside the cluster's own.
    ///
    /// The name is the host that Knative serves, so it has two labels or more and cannot be generated. Knative
    /// refuses a name under the cluster's domain, which could take over another Service's address. The setting
    /// `clusterDomain` says which domain that is.
    ///
    /// ```diff
    ///  kind: DomainMapping
    ///  metadata:
    /// -  name: shop-mapping
    /// +  name: shop.example.com
    /// ```
    DOMAIN_NAME = "knative/domain-name";
}

pub(in crate::knative) fn check(metadata: &Metadata, cluster_domain: &str, findings: &mut Findings) {
    let name = metadata.name;
    if !metadata.generate_name.is_empty() {
        findings
            .forbidden(&DOMAIN_NAME, &Path::new("metadata.generateName"), "a domain cannot be generated")
            .help("remove it, and set `name` to the domain");
    }
    if name.is_empty() {
        findings.required(&DOMAIN_NAME, &NAME_AT, "there is no name").help("set `name` to the domain");
    } else if name.len() > MAX_SUBDOMAIN_BYTES || !name.contains('.') || !name.split('.').all(is_dns_label) {
        findings
            .invalid(
                &DOMAIN_NAME,
                &NAME_AT,
                format_args!("`{name}` is not a domain, but Knative would serve it as one"),
            )
            .help(
                "use two or more DNS labels joined by dots, in at most 253 characters and without a wildcard",
            );
    } else if name.strip_suffix(cluster_domain).is_some_and(|start| start.ends_with('.')) {
        findings
            .forbidden(&DOMAIN_NAME, &NAME_AT, format_args!("`{name}` is under the cluster's own domain"))
            .help(format_args!("use a domain outside `{cluster_domain}`"));
    }
}
