//! The policy's settings, and the three ConfigMaps that decide what a template may ask for.

use super::in_force::InForce;
use super::limits::Limits;
use crate::knative::config_map::{Answer, Content, Source, knative_namespace};
use crate::knative::features::Features;
use crate::knative::metadata::TextMap;
use crate::knative::scaling::Autoscaler;
use crate::{Cluster, Findings, InvalidSettings, Lookups, Settings, Severity};

pub(super) struct Configuration {
    namespace: String,
    features: Source<Features>,
    limits: Source<Limits>,
    autoscaler: Source<Autoscaler>,
    on_missing_reference: Severity,
    on_lookup_error: Severity,
}

impl Configuration {
    pub(super) fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            namespace: knative_namespace(settings)?,
            features: Source::configure(
                settings,
                "Stands in for all the `data` of `config-features`, which is then not fetched. `{}` means Knative's defaults.",
            )?,
            limits: Source::configure(settings, "Stands in for all the `data` of `config-defaults`.")?,
            autoscaler: Source::configure(settings, "Stands in for all the `data` of `config-autoscaler`.")?,
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
        })
    }

    pub(super) fn lookups<'c>(&self, cluster: &'c dyn Cluster) -> Lookups<'c> {
        Lookups::new(cluster, self.on_lookup_error)
    }

    pub(super) fn features(
        &self,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Option<InForce<Features>> {
        self.in_force(&self.features, lookups, findings)
    }

    pub(super) fn limits(&self, lookups: &mut Lookups, findings: &mut Findings) -> Option<InForce<Limits>> {
        self.in_force(&self.limits, lookups, findings)
    }

    pub(super) fn autoscaler(
        &self,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Option<InForce<Autoscaler>> {
        self.in_force(&self.autoscaler, lookups, findings)
    }

    /// Returns `None` if the lookup failed or the content cannot be understood; a finding already says so.
    fn in_force<C: Content>(
        &self,
        source: &Source<C>,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Option<InForce<C>> {
        match source.get(&self.namespace, lookups, findings) {
            Answer::Found(content) => {
                Some(InForce { content: content.into_owned(), severity: Severity::Error, is_assumed: false })
            }
            Answer::Absent => {
                let content = C::read(&TextMap::new()).ok()?;
                Some(InForce { content, severity: self.on_missing_reference, is_assumed: true })
            }
            Answer::Unknown => None,
        }
    }
}
