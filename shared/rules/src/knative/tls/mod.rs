//! What `knative-route-tls` checks: that each public host is valid, has a certificate, and does not
//! answer on plain HTTP.

mod certificates;
mod coverage;
mod fault;
mod review;
mod site;

use super::config::{Config, Content, non_empty_text};
use super::domains::Domains;
use super::route::Change;
use crate::json::Shape;
use crate::settings::Choices;
use crate::{Cluster, Findings, InvalidSettings, Lookups, Path, Settings, Severity};

const WARN_ALLOW_OR_DENY: &Choices<Option<Severity>> =
    &[("warn", Some(Severity::Warning)), ("allow", None), ("deny", Some(Severity::Error))];

/// The settings of `knative-route-tls`.
pub struct Tls {
    on_uncovered_host: Option<Severity>,
    on_plain_http: Option<Severity>,
    has_common_name_fallback: bool,
    cluster_domain: String,
    visibility_label: String,
    domains: Option<Domains>,
    config: Config,
}

impl Tls {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            on_uncovered_host: settings.choice("onUncoveredHost", WARN_ALLOW_OR_DENY, "What to do when no ready certificate covers a public host.")?,
            on_plain_http: settings.choice("onPlainHttp", WARN_ALLOW_OR_DENY, "What to do when a public host would answer on plain HTTP.")?,
            has_common_name_fallback: settings.flag(
                "commonNameFallback",
                true,
                "Whether Knative shortens a long common name to `k.<domain>`. Old releases always use the host.",
            )?,
            cluster_domain: non_empty_text(settings, "clusterDomain", "cluster.local", "The cluster's DNS domain. Hosts under it are private.")?,
            visibility_label: non_empty_text(
                settings,
                "visibilityLabel",
                "networking.knative.dev/visibility",
                "The label that makes a route private. Old releases use `serving.knative.dev/visibility`.",
            )?,
            domains: Domains::configure(settings, "Stands in for all of `config-domain`'s `data`, which is then not fetched.")?,
            config: Config::configure(settings)?,
        })
    }

    /// Reports each fault of a public host that the stored object does not have too.
    pub fn check(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        let has_readable_spec =
            Shape::ANY_OBJECT.check(change.new.object.get("spec"), &Path::new("spec"), findings);
        if change.new.check_metadata_types(findings) && has_readable_spec && !change.new.name.is_empty() {
            review::run(self, change, &mut Lookups::new(cluster, self.config.on_lookup_error), findings);
        }
    }
}
