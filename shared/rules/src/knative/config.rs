//! Where Knative's ConfigMaps come from: the settings, or else the cluster.

use std::borrow::Cow;

use super::network::Network;
use super::route::NAME_AT;
use super::rules::{MISSING_CONFIG, UNREADABLE_CONFIG};
use crate::cluster::Resource;
use crate::lookups::Reference;
use crate::{Findings, InvalidSettings, Json, Lookups, Settings, Severity};

const CONFIG_MAP: Resource = Resource { api_version: "v1", kind: "ConfigMap", fields: &["data"] };

/// The content of one of Knative's ConfigMaps.
pub(super) trait Content: Clone {
    const CONFIG_MAP: &'static str;
    /// The setting that stands in for it.
    const SETTING: &'static str;

    /// Reads `data`, or says what in it cannot be understood.
    fn read(data: Json) -> Result<Self, String>;

    /// The content that the settings give, if they do.
    fn configure(settings: &mut Settings, about: &'static str) -> Result<Option<Self>, InvalidSettings> {
        let data = settings.map(Self::SETTING, about)?;
        if let Some((key, _)) =
            data.members().find(|(_, value)| value.is_present() && value.as_text().is_none())
        {
            return Err(InvalidSettings::new(
                Self::SETTING,
                format_args!("`{key}` must be a string, as in a ConfigMap"),
            ));
        }
        let content = data.is_present().then(|| Self::read(data));
        content.transpose().map_err(|fault| InvalidSettings::new(Self::SETTING, fault))
    }
}

/// The settings that the three policies share.
pub(super) struct Config {
    namespace: String,
    network: Option<Network>,
    pub(super) on_missing_reference: Severity,
    pub(super) on_lookup_error: Severity,
}

impl Config {
    pub(super) fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            namespace: non_empty_text(
                settings,
                "knativeNamespace",
                "knative-serving",
                "The namespace of Knative's ConfigMaps.",
            )?,
            network: Network::configure(
                settings,
                "Stands in for all of `config-network`'s `data`, which is then not fetched. `{}` means Knative's defaults.",
            )?,
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
        })
    }

    /// `None` has been reported.
    pub(super) fn network(&self, lookups: &mut Lookups, findings: &mut Findings) -> Option<Cow<'_, Network>> {
        self.given_or_fetched(self.network.as_ref(), lookups, findings)
    }

    /// `None` has been reported.
    pub(super) fn given_or_fetched<'s, C: Content>(
        &self,
        given: Option<&'s C>,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Option<Cow<'s, C>> {
        if let Some(given) = given {
            return Some(Cow::Borrowed(given));
        }
        let (namespace, name, setting) = (&self.namespace, C::CONFIG_MAP, C::SETTING);
        match lookups.get(&CONFIG_MAP, namespace, name, &NAME_AT, findings) {
            Reference::Found(object) => match C::read(object.get("data")) {
                Ok(content) => return Some(Cow::Owned(content)),
                Err(fault) => findings
                    .not_checked(
                        &UNREADABLE_CONFIG,
                        &NAME_AT,
                        format_args!(
                            "what needs ConfigMap `{namespace}/{name}` was skipped, because {fault}"
                        ),
                    )
                    .help(format_args!("repair the ConfigMap, or set `{setting}`")),
            },
            Reference::Absent => findings
                .not_found(
                    &MISSING_CONFIG,
                    &NAME_AT,
                    format_args!(
                        "ConfigMap `{namespace}/{name}` does not exist, so what needs it was skipped"
                    ),
                )
                .severity(self.on_missing_reference)
                .help(format_args!(
                    "set `knativeNamespace` to where Knative Serving runs, or set `{setting}`"
                )),
            Reference::Unknown => {}
        }
        None
    }
}

pub(super) fn non_empty_text(
    settings: &mut Settings,
    name: &'static str,
    default: &'static str,
    about: &'static str,
) -> Result<String, InvalidSettings> {
    match settings.text(name, default, about)? {
        "" => Err(InvalidSettings::new(name, "must not be empty")),
        text => Ok(text.to_owned()),
    }
}
