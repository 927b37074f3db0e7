//! Finds the faults of one public host.

use super::certificates::{Certificates, Cover};
use super::fault::Fault;
use super::settings::TlsSettings;
use crate::knative::annotations::{CERTIFICATE_CLASS, HTTP_PROTOCOL, TLS_OPT_OUT};
use crate::knative::metadata::Metadata;
use crate::knative::network::{CERT_MANAGER_CLASS, HttpProtocol, Network};
use crate::kube::names;
use crate::{Findings, Lookups};

/// X.509's limit.
const MAX_COMMON_NAME_BYTES: usize = 64;
/// Knative keeps a byte below that limit.
const MAX_KNATIVE_COMMON_NAME_BYTES: usize = 63;

/// How a route's hosts are served. It is the same for all of them.
pub(super) struct Coverage<'r> {
    settings: &'r TlsSettings,
    network: &'r Network,
    domain: &'r str,
    opt_out_key: Option<&'static str>,
    uses_cert_manager: bool,
    plain_http: Option<Fault<'static>>,
}

impl<'r> Coverage<'r> {
    pub(super) fn of(
        metadata: &Metadata,
        domain: &'r str,
        network: &'r Network,
        settings: &'r TlsSettings,
    ) -> Self {
        let opt_out = TLS_OPT_OUT
            .on(metadata)
            .filter(|(_, value)| ["1", "t", "T", "true", "True", "TRUE"].contains(value));
        let (annotation, protocol) = HTTP_PROTOCOL
            .on(metadata)
            .and_then(|(key, value)| Some((Some(key), HttpProtocol::of_annotation(value)?)))
            .unwrap_or((None, network.http_protocol));
        Self {
            settings,
            network,
            domain,
            opt_out_key: opt_out.map(|(key, _)| key),
            uses_cert_manager: CERTIFICATE_CLASS.value_on(metadata).unwrap_or(&network.certificate_class)
                == CERT_MANAGER_CLASS,
            plain_http: (protocol == HttpProtocol::Enabled).then_some(Fault::PlainHttp { annotation }),
        }
    }

    /// At most one fault of the host or its certificate, and then plain HTTP.
    pub(super) fn faults<'c>(
        &self,
        host: &str,
        certificates: &mut Certificates<'_, 'c>,
        lookups: &mut Lookups<'c>,
        findings: &mut Findings,
    ) -> [Option<Fault<'c>>; 2] {
        let first = if !is_fully_qualified(host) {
            return [Some(Fault::InvalidHost), None];
        } else if !self.network.is_tls_on {
            if self.network.external_scheme == "https" {
                // TLS ends in front of Knative.
                return [None, None];
            }
            Some(Fault::TlsOff)
        } else if let Some(annotation) = self.opt_out_key {
            Some(Fault::OptedOut { annotation })
        } else {
            self.certificate_fault(host, certificates, lookups, findings)
        };
        [first, self.plain_http]
    }

    fn certificate_fault<'c>(
        &self,
        host: &str,
        certificates: &mut Certificates<'_, 'c>,
        lookups: &mut Lookups<'c>,
        findings: &mut Findings,
    ) -> Option<Fault<'c>> {
        if !self.settings.allows_lists {
            return None;
        }
        let if_ordered = self.fault_of_ordering(host);
        // No answer could then lead to a finding, so the list and its watch are spared.
        if self.settings.on_uncovered_host.is_none() && matches!(if_ordered, Fault::Pending) {
            return None;
        }
        match certificates.cover(host, self.domain, lookups, findings)? {
            Cover::Covered => None,
            Cover::UnusableWildcard { certificate, is_unissued } => {
                Some(Fault::UnusableWildcard { certificate, is_unissued })
            }
            Cover::Unordered => Some(if_ordered),
        }
    }

    fn fault_of_ordering(&self, host: &str) -> Fault<'static> {
        let is_in_domain =
            host.strip_suffix(self.domain).is_some_and(|front| front.is_empty() || front.ends_with('.'));
        // Only the ConfigMap's protocol lets a route without its certificate become ready.
        let falls_back_to_http = self.network.http_protocol == HttpProtocol::Enabled;
        if !is_in_domain {
            Fault::OutsideDomain
        } else if self.uses_cert_manager && !falls_back_to_http && self.has_long_common_name(host) {
            Fault::LongCommonName
        } else {
            Fault::Pending
        }
    }

    fn has_long_common_name(&self, host: &str) -> bool {
        if self.settings.has_common_name_fallback {
            host.len().min("k.".len() + self.domain.len()) > MAX_KNATIVE_COMMON_NAME_BYTES
        } else {
            host.len() > MAX_COMMON_NAME_BYTES
        }
    }
}

fn is_fully_qualified(host: &str) -> bool {
    let host = host.strip_suffix('.').unwrap_or(host);
    host.len() <= names::MAX_SUBDOMAIN_BYTES && host.contains('.') && host.split('.').all(names::is_dns_label)
}
