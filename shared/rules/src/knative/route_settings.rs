//! The settings that the three policies about routes share.

use std::borrow::Cow;

use super::config_map::{Answer, Content, Lack, Source, knative_namespace};
use super::network::Network;
use crate::{Cluster, Findings, InvalidSettings, Lookups, Settings, Severity};

pub(super) struct RouteSettings {
    knative_namespace: String,
    network: Source<Network>,
    pub(super) on_missing_reference: Severity,
    pub(super) on_lookup_error: Severity,
}

impl RouteSettings {
    pub(super) fn lookups<'c>(&self, cluster: &'c dyn Cluster) -> Lookups<'c> {
        Lookups::new(cluster, self.on_lookup_error).following_references(self.on_missing_reference)
    }

    pub(super) fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            knative_namespace: knative_namespace(settings)?,
            network: Source::configure(
                settings,
                "Stands in for all of `config-network`'s `data`, which is then not fetched. `{}` means Knative's defaults.",
            )?,
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
        })
    }

    /// Returns `None` if `config-network` cannot be had; a finding already says why.
    pub(super) fn network(&self, lookups: &mut Lookups, findings: &mut Findings) -> Option<Cow<'_, Network>> {
        self.network.require(&self.knative_namespace, self.on_missing_reference, lookups, findings)
    }

    /// As [`Self::network`], but it tells why the ConfigMap cannot be had.
    pub(super) fn network_or_lack(
        &self,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Result<Cow<'_, Network>, Lack> {
        self.require(&self.network, lookups, findings)
    }

    /// As [`Self::network`], for a rule that can do without the ConfigMap.
    pub(super) fn find_network(&self, lookups: &mut Lookups, findings: &mut Findings) -> Answer<'_, Network> {
        self.network.get(&self.knative_namespace, lookups, findings)
    }

    /// As [`Self::network_or_lack`], for any ConfigMap.
    pub(super) fn require<'s, C: Content>(
        &self,
        source: &'s Source<C>,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Result<Cow<'s, C>, Lack> {
        source.require_unless_unseen(&self.knative_namespace, self.on_missing_reference, lookups, findings)
    }
}
