//! A KnativeServing, from whose `spec.config` Knative's operator writes the ConfigMaps.

use std::collections::BTreeMap;

use super::maps::{self, KnownMap, PREFIX};
use super::network::{CLASS_SUFFIX, DEFAULT_INGRESS_CLASS};
use crate::json::AnyObject;
use crate::knative::network::INGRESS_CLASS_KEYS;
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// Each entry of a KnativeServing's `spec.config` is one that the operator uses.
    ///
    /// An entry is named like its ConfigMap, with or without `config-`. Given both spellings, the operator
    /// drops the short one whole. It also drops an entry whose name is misspelt. It says nothing of either,
    /// and this is a warning.
    ///
    /// ```diff
    ///  kind: KnativeServing
    ///  spec:
    ///    config:
    /// -    network: {http-protocol: redirected}
    ///      config-network:
    ///        external-domain-tls: enabled
    /// +      http-protocol: redirected
    /// ```
    IGNORED_CONFIG_MAP = "knative/ignored-config-map";
}

const CONFIG_AT: Path = Path::new("spec.config");

/// The entries of `spec.config` that are not null. The API server drops those that are.
type Config<'a> = BTreeMap<&'a str, Json<'a>>;

pub(super) fn check(serving: Json, findings: &mut Findings) {
    let (spec, config) = (serving.get("spec"), serving.at("spec.config"));
    if spec.decode::<AnyObject>(&Path::new("spec"), findings).is_none()
        || config.decode::<AnyObject>(&CONFIG_AT, findings).is_none()
    {
        return;
    }
    let config: Config = present(config).collect();
    for (&name, &data) in &config {
        let (short_name, at) = (name.strip_prefix(PREFIX).unwrap_or(name), CONFIG_AT.key(name));
        if short_name == name && config.contains_key([PREFIX, name].concat().as_str()) {
            findings
                .risky(
                    &IGNORED_CONFIG_MAP,
                    &at,
                    format_args!("the operator uses only `{PREFIX}{name}`, and drops this"),
                )
                .help("merge the two entries");
        } else if let Some(map) = maps::named(short_name) {
            data.decode::<AnyObject>(&at, findings);
            map.check(present(data), &at, findings);
        } else if let Some(map) = resembling(short_name) {
            findings
                .risky(
                    &IGNORED_CONFIG_MAP,
                    &at,
                    "Knative Serving has no such ConfigMap, so the operator drops this",
                )
                .help(format_args!("rename it to `{}`", map.name));
        }
    }
    check_ingress(spec.get("ingress"), &config, findings);
}

fn present(map: Json<'_>) -> impl Iterator<Item = (&str, Json<'_>)> {
    map.members().filter(|(_, value)| value.is_present())
}

/// The ConfigMap whose name starts like this one, as `autoscaler` does like `autoscaling`. Any other name
/// may be that of an ingress's or an extension's ConfigMap.
fn resembling(name: &str) -> Option<&'static KnownMap> {
    const SHARED_BYTES: usize = 4;
    let start = name.get(..SHARED_BYTES)?;
    maps::ALL
        .iter()
        .find(|map| map.name.get(..SHARED_BYTES).is_some_and(|known| known.eq_ignore_ascii_case(start)))
}

/// Warns if the operator installs another ingress than Istio, while the class is still Istio's.
fn check_ingress(ingress: Json, config: &Config, findings: &mut Findings) {
    let is_enabled = |name: &str| ingress.get(name).get("enabled").is_true();
    let network = config.get("config-network").or(config.get("network")).copied().unwrap_or_default();
    let names_class = INGRESS_CLASS_KEYS.iter().any(|key| network.get(key).is_present());
    if !names_class
        && !is_enabled("istio")
        && let Some(name) = ["kourier", "contour"].into_iter().find(|name| is_enabled(name))
    {
        findings
            .risky(
                &DEFAULT_INGRESS_CLASS,
                &Path::new("spec.ingress").field(name),
                "routes still get Istio's ingress class, so this ingress would serve none",
            )
            .help(format_args!("set `ingress-class` to `{name}{CLASS_SUFFIX}` in `spec.config.network`"));
    }
}
