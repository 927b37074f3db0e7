//! The policy `knative-route-tls`. It checks that each public host is valid, has a certificate, and
//! does not answer on plain HTTP.

mod certificates;
mod coverage;
mod fault;
mod review;
mod settings;
mod site;

use super::change::Change;
use super::config_map::{self, Source, non_empty_text};
use super::route_settings::RouteSettings;
use super::template;
use crate::json::AnyObject;
use crate::rule::LOOKUP_RULES;
use crate::settings::Choices;
use crate::{
    Cluster, Findings, InvalidSettings, Patch, Path, Policy, Request, RuleSet, Rulebook, Settings, Severity,
    kinds,
};
use settings::TlsSettings;

const WARN_ALLOW_OR_DENY: &Choices<Option<Severity>> =
    &[("warn", Some(Severity::Warning)), ("allow", None), ("deny", Some(Severity::Error))];

/// Checks that the public hosts of a Route or Service are valid and served over TLS.
pub struct KnativeRouteTls(TlsSettings);

impl Rulebook for KnativeRouteTls {
    const RULES: &'static [RuleSet] =
        &[fault::RULES, review::RULES, template::RULES, config_map::RULES, LOOKUP_RULES];
}

impl Policy for KnativeRouteTls {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self(TlsSettings {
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
            domains: Source::configure(settings, "Stands in for all of `config-domain`'s `data`, which is then not fetched.")?,
            shared: RouteSettings::configure(settings)?,
            allows_lists: settings.allow_lists(
                "Lists the namespace's Certificates. Each namespace's list starts a watch in the policy server that never ends. `false` skips the rules about which certificate covers a host.",
            )?,
        }))
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let change = Change::of(request, &[kinds::KNATIVE_ROUTE, kinds::KNATIVE_SERVICE], findings)?;
        self.check(&change, cluster, findings);
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        Change::of(request, &[kinds::KNATIVE_ROUTE, kinds::KNATIVE_SERVICE], &mut Findings::keeping(0))
            .is_some_and(|change| {
                !site::Site::of(&change.new, change.is_to_service())
                    .is_cluster_local_by(&self.0.visibility_label)
            })
    }
}

impl KnativeRouteTls {
    /// Reports each fault of a public host that the stored object does not have too.
    pub(crate) fn check(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        // Faults within the spec are left to `knative-route`.
        let spec = change.new.json.get("spec").decode::<AnyObject>(&Path::new("spec"), findings);
        if change.new.check_metadata_types(findings) && spec.is_some() && !change.name().is_empty() {
            review::run(&self.0, change, &mut self.0.shared.lookups(cluster), findings);
        }
    }
}
