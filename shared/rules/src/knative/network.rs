//! The ConfigMap `config-network`.

use super::config_map::Content;
use super::metadata::TextMap;
use crate::go::parse_bool;

pub(super) const CERT_MANAGER_CLASS: &str = "cert-manager.certificate.networking.knative.dev";

// The spellings of some keys. The first that is present wins, even if it is empty.
pub(super) const INGRESS_CLASS_KEYS: [&str; 2] = ["ingress-class", "ingress.class"];
pub(super) const DOMAIN_TEMPLATE_KEYS: [&str; 2] = ["domain-template", "domainTemplate"];
pub(super) const TAG_TEMPLATE_KEYS: [&str; 2] = ["tag-template", "tagTemplate"];
pub(super) const HTTP_PROTOCOL_KEYS: [&str; 2] = ["http-protocol", "httpProtocol"];
pub(super) const TLS_KEYS: [&str; 3] = ["external-domain-tls", "auto-tls", "autoTLS"];
pub(super) const DOMAIN_CLAIMS_KEYS: [&str; 2] =
    ["autocreate-cluster-domain-claims", "autocreateClusterDomainClaims"];

/// What an ingress does with a request that is not encrypted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HttpProtocol {
    Enabled,
    Redirected,
    Disabled,
}

impl HttpProtocol {
    pub(super) fn parse(text: &str) -> Option<Self> {
        [("enabled", Self::Enabled), ("redirected", Self::Redirected), ("disabled", Self::Disabled)]
            .into_iter()
            .find_map(|(name, protocol)| name.eq_ignore_ascii_case(text).then_some(protocol))
    }

    /// Only the ConfigMap can say `disabled`.
    pub(super) fn of_annotation(text: &str) -> Option<Self> {
        Self::parse(text).filter(|protocol| *protocol != Self::Disabled)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Network {
    pub(super) ingress_class: String,
    pub(super) certificate_class: String,
    pub(super) domain_template: String,
    pub(super) tag_template: String,
    pub(super) external_scheme: String,
    pub(super) is_tls_on: bool,
    pub(super) http_protocol: HttpProtocol,
    pub(super) creates_domain_claims: bool,
}

impl Content for Network {
    const CONFIG_MAP: &'static str = "config-network";
    const SETTING: &'static str = "configNetwork";

    fn read(data: &TextMap) -> Result<Self, String> {
        let first = |keys: &[&str]| keys.iter().find_map(|key| data.get(key).copied());
        let trimmed = |keys: &[&str], default: &str| first(keys).map_or(default, str::trim).to_owned();
        Ok(Self {
            ingress_class: trimmed(&INGRESS_CLASS_KEYS, "istio.ingress.networking.knative.dev"),
            certificate_class: trimmed(&["certificate-class", "certificate.class"], CERT_MANAGER_CLASS),
            domain_template: trimmed(&DOMAIN_TEMPLATE_KEYS, "{{.Name}}.{{.Namespace}}.{{.Domain}}"),
            tag_template: trimmed(&TAG_TEMPLATE_KEYS, "{{.Tag}}-{{.Name}}"),
            external_scheme: trimmed(&["default-external-scheme", "defaultExternalScheme"], "http"),
            is_tls_on: first(&TLS_KEYS).is_some_and(|value| value.eq_ignore_ascii_case("enabled")),
            creates_domain_claims: first(&DOMAIN_CLAIMS_KEYS).and_then(parse_bool) == Some(true),
            http_protocol: match first(&HTTP_PROTOCOL_KEYS) {
                None | Some("") => HttpProtocol::Enabled,
                Some(text) => HttpProtocol::parse(text).ok_or_else(|| {
                    format!("`http-protocol` is `{text}`, not `enabled`, `redirected` or `disabled`")
                })?,
            },
        })
    }
}
