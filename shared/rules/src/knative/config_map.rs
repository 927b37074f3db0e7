//! Where the content of Knative's ConfigMaps comes from: the settings, or else the cluster.

use std::borrow::Cow;

use serde::Deserialize;

use super::metadata::{NAME_AT, TextMap};
use crate::cluster::Resource;
use crate::lookups::Reference;
use crate::rule::rules;
use crate::{Findings, InvalidSettings, Lookups, Settings, Severity, kinds};

rules! {
    /// Each Knative ConfigMap that a rule needs exists.
    ///
    /// Knative's ConfigMaps decide a route's names, hosts and classes. Without them the rules that need
    /// those are skipped, so that nothing is judged on a guess. The usual cause is that Knative runs in
    /// another namespace than `knativeNamespace` says. `onMissingReference` decides whether this rejects.
    /// The command line does not expect these ConfigMaps among the files, and says once what it skipped.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    ///      - {configurationName: web, percent: 100, tag: beta}
    ///  ---
    ///  kind: ConfigMap
    ///  metadata: {name: config-network, namespace: serverless}
    /// +--- # settings
    /// +knativeNamespace: serverless
    /// ```
    MISSING_CONFIG = "knative/missing-config";

    /// The content of each Knative ConfigMap that a rule needs can be understood.
    ///
    /// If it cannot, the rules that need that ConfigMap are skipped, and Knative may not be able to load it
    /// either. This is only a warning, because the author of a route can rarely repair the ConfigMap.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    ///      - {configurationName: web, percent: 100, tag: beta}
    ///  ---
    ///  kind: ConfigMap
    ///  metadata: {name: config-network, namespace: knative-serving}
    ///  data:
    /// -  http-protocol: redirect
    /// +  http-protocol: redirected
    /// ```
    UNREADABLE_CONFIG = "knative/unreadable-config";
}

const CONFIG_MAP: Resource = kinds::CONFIG_MAP.reading(&["data"]);

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigMap<'a> {
    #[serde(borrow)]
    data: TextMap<'a>,
}

/// The content of one of Knative's ConfigMaps.
pub(super) trait Content: Clone + Send + Sync + 'static {
    const CONFIG_MAP: &'static str;
    /// The setting that stands in for it.
    const SETTING: &'static str;

    /// Reads `data`, or says what in it cannot be understood.
    fn read(data: &TextMap) -> Result<Self, String>;
}

/// What a [`Source`] has.
pub(super) enum Answer<'s, C: Content> {
    Found(Cow<'s, C>),
    /// The ConfigMap does not exist. The caller says what that means.
    Absent,
    /// The lookup failed, or the content cannot be understood. A finding already says so.
    Unknown,
}

/// Why a ConfigMap that is required cannot be had. A finding already says so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    /// The files do not hold it, and were not expected to.
    Unseen,
    /// It is not in the cluster, the lookup failed, or the content cannot be understood.
    Fault,
}

/// One ConfigMap. It is fetched only if the settings do not stand in for it.
pub(super) struct Source<C> {
    given: Option<C>,
}

impl<C: Content> Source<C> {
    pub(super) fn configure(settings: &mut Settings, about: &'static str) -> Result<Self, InvalidSettings> {
        let data = settings.map(C::SETTING, about)?;
        if let Some((key, _)) =
            data.members().find(|(_, value)| value.is_present() && value.as_text().is_none())
        {
            return Err(InvalidSettings::new(
                C::SETTING,
                format_args!("`{key}` must be a string, as in a ConfigMap"),
            ));
        }
        let given = data.is_present().then(|| C::read(&data.decode_leniently()));
        Ok(Self { given: given.transpose().map_err(|fault| InvalidSettings::new(C::SETTING, fault))? })
    }

    pub(super) fn get(
        &self,
        namespace: &str,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Answer<'_, C> {
        if let Some(given) = &self.given {
            return Answer::Found(Cow::Borrowed(given));
        }
        let (name, setting) = (C::CONFIG_MAP, C::SETTING);
        let object = match lookups.get(&CONFIG_MAP, namespace, name, &NAME_AT, findings) {
            Reference::Found(object) => object,
            Reference::Absent => return Answer::Absent,
            Reference::Unknown => return Answer::Unknown,
        };
        let read = || C::read(&object.decode_leniently::<ConfigMap>().data);
        let content = match lookups.memo_of(object) {
            Some(memo) => Result::clone(&memo.get_or_make(read)),
            None => read(),
        };
        match content {
            Ok(content) => Answer::Found(Cow::Owned(content)),
            Err(fault) => {
                findings
                    .not_checked(
                        &UNREADABLE_CONFIG,
                        &NAME_AT,
                        format_args!(
                            "what needs ConfigMap `{namespace}/{name}` was skipped, because {fault}"
                        ),
                    )
                    .help(format_args!("repair the ConfigMap, or set `{setting}`"));
                Answer::Unknown
            }
        }
    }

    /// As [`Self::get`], but it reports a ConfigMap that does not exist. So whenever it returns `None`,
    /// a finding says why.
    pub(super) fn require(
        &self,
        namespace: &str,
        on_missing: Severity,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Option<Cow<'_, C>> {
        self.require_unless_unseen(namespace, on_missing, lookups, findings).ok()
    }

    /// As [`Self::require`], for a caller that can do without what files are not expected to hold.
    pub(super) fn require_unless_unseen(
        &self,
        namespace: &str,
        on_missing: Severity,
        lookups: &mut Lookups,
        findings: &mut Findings,
    ) -> Result<Cow<'_, C>, Lack> {
        match self.get(namespace, lookups, findings) {
            Answer::Found(content) => return Ok(content),
            Answer::Unknown => return Err(Lack::Fault),
            Answer::Absent => {}
        }
        let (name, setting) = (C::CONFIG_MAP, C::SETTING);
        if lookups.severity_of_absent_configuration(&CONFIG_MAP, on_missing) == Severity::Note {
            findings
                .not_checked(
                    &MISSING_CONFIG,
                    &NAME_AT,
                    format_args!("ConfigMap `{namespace}/{name}` is not among the files, so the rules that need it were skipped"),
                )
                .severity(Severity::Note)
                .help("pass Knative's ConfigMaps, or its KnativeServing, with `--context`");
            return Err(Lack::Unseen);
        }
        findings
            .not_found(
                &MISSING_CONFIG,
                &NAME_AT,
                format_args!("ConfigMap `{namespace}/{name}` does not exist, so what needs it was skipped"),
            )
            .severity(on_missing)
            .help(format_args!("set `knativeNamespace` to where Knative Serving runs, or set `{setting}`"));
        Err(Lack::Fault)
    }
}

/// Reads the setting that says where the ConfigMaps are.
pub(super) fn knative_namespace(settings: &mut Settings) -> Result<String, InvalidSettings> {
    non_empty_text(settings, "knativeNamespace", "knative-serving", "The namespace of Knative's ConfigMaps.")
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
