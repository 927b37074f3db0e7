//! The ConfigMap `config-network`.

use super::config_map::Content;
use super::metadata::TextMap;

pub(super) const CERT_MANAGER_CLASS: &str = "cert-manager.certificate.networking.knative.dev";

/// What an ingress does with a request that is not encrypted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HttpProtocol {
    Enabled,
    Redirected,
    Disabled,
}

impl HttpProtocol {
    fn parse(text: &str) -> Option<Self> {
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
}

impl Content for Network {
    const CONFIG_MAP: &'static str = "config-network";
    const SETTING: &'static str = "configNetwork";

    fn read(data: &TextMap) -> Result<Self, String> {
        // Of the spellings of a key, the first that is present wins, even if it is empty.
        let first = |keys: &[&str]| keys.iter().find_map(|key| data.get(key).copied());
        let trimmed = |keys: &[&str], default: &str| first(keys).map_or(default, str::trim).to_owned();
        Ok(Self {
            ingress_class: trimmed(
                &["ingress-class", "ingress.class"],
                "istio.ingress.networking.knative.dev",
            ),
            certificate_class: trimmed(&["certificate-class", "certificate.class"], CERT_MANAGER_CLASS),
            domain_template: trimmed(
                &["domain-template", "domainTemplate"],
                "{{.Name}}.{{.Namespace}}.{{.Domain}}",
            ),
            tag_template: trimmed(&["tag-template", "tagTemplate"], "{{.Tag}}-{{.Name}}"),
            external_scheme: trimmed(&["default-external-scheme", "defaultExternalScheme"], "http"),
            is_tls_on: first(&["external-domain-tls", "auto-tls", "autoTLS"])
                .is_some_and(|value| value.eq_ignore_ascii_case("enabled")),
            http_protocol: match first(&["http-protocol", "httpProtocol"]) {
                None | Some("") => HttpProtocol::Enabled,
                Some(text) => HttpProtocol::parse(text).ok_or_else(|| {
                    format!("`http-protocol` is `{text}`, not `enabled`, `redirected` or `disabled`")
                })?,
            },
        })
    }
}
