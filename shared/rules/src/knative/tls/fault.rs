//! What can be wrong with a public host, and the words for it.

use super::settings::TlsSettings;
use super::site::Host;
use crate::knative::metadata::ANNOTATIONS_AT;
use crate::rule::rules;
use crate::{Findings, Path, Rule, Severity};

rules! {
    /// Each public host is a fully qualified domain name.
    ///
    /// Knative makes each host from `domain-template`. If a part between dots is empty or has more than 63
    /// characters, or the whole has more than 253, the route is admitted but never becomes ready.
    ///
    /// ```diff
    ///  kind: Route
    /// +metadata:
    /// +  labels: {team: payments}
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork:
    ///    domain-template: '{{.Name}}.{{index .Labels "team"}}.{{.Domain}}'
    /// ```
    INVALID_HOST = "knative/invalid-host";

    /// TLS is on in `config-network`, or ends in front of Knative.
    ///
    /// Otherwise a public host has no certificate. Only the word `Enabled` turns TLS on, and `true` leaves
    /// it off. If a load balancer ends TLS, say so with `default-external-scheme: https`. `onUncoveredHost`
    /// decides whether this warns, rejects or is allowed.
    ///
    /// ```diff
    ///  kind: Route
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork:
    /// -  external-domain-tls: "true"
    /// +  external-domain-tls: Enabled
    /// ```
    TLS_OFF = "knative/tls-off";

    /// A public route does not opt out of TLS.
    ///
    /// With this annotation Knative orders no certificate, but the route stays public. A route that only
    /// the cluster should reach can be made cluster-local instead. `onUncoveredHost` decides whether this
    /// warns, rejects or is allowed.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    /// -  annotations: {networking.knative.dev/disable-external-domain-tls: "true"}
    /// +  labels: {networking.knative.dev/visibility: cluster-local}
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork: {external-domain-tls: Enabled}
    /// ```
    TLS_OPT_OUT = "knative/tls-opt-out";

    /// A wildcard Certificate that Knative picks for a host is ready, and covers the host.
    ///
    /// Knative picks a wildcard Certificate as soon as one of its names has the same parent as the host,
    /// and then orders no other. If that Certificate is not ready, or is not valid for the host, HTTPS
    /// fails. `onUncoveredHost` decides whether this warns, rejects or is allowed.
    ///
    /// ```diff
    ///  kind: Route
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork: {external-domain-tls: Enabled}
    ///  ---
    ///  kind: Certificate
    ///  metadata:
    ///    labels: {networking.knative.dev/wildcardDomain: example.com}
    ///  spec:
    /// -  dnsNames: [api.shop.example.com]
    /// +  dnsNames: ["*.shop.example.com"]
    /// ```
    UNUSABLE_WILDCARD = "knative/unusable-wildcard";

    /// Each public host already has a ready Certificate.
    ///
    /// Knative orders a certificate only after the route is made, and HTTPS fails until it is issued. A
    /// wildcard Certificate for the namespace serves a new host at once. `onUncoveredHost` decides whether
    /// this warns, rejects or is allowed. The command line warns only if `--context` holds Certificates.
    ///
    /// ```diff
    ///  kind: Route
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork: {external-domain-tls: Enabled}
    /// +---
    /// +kind: Certificate
    /// +metadata:
    /// +  labels: {networking.knative.dev/wildcardDomain: example.com}
    /// +spec:
    /// +  dnsNames: ["*.shop.example.com"]
    /// ```
    CERTIFICATE_PENDING = "knative/certificate-pending";

    /// A host that needs its own Certificate is within the route's domain.
    ///
    /// Knative's webhook refuses a Certificate for a name outside the domain that `config-domain` gives the
    /// route. The route is admitted, but never becomes ready.
    ///
    /// ```diff
    ///  kind: Route
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork:
    ///    external-domain-tls: Enabled
    /// -  domain-template: "{{.Name}}.{{.Namespace}}-{{.Domain}}"
    /// +  domain-template: "{{.Name}}-{{.Namespace}}.{{.Domain}}"
    /// ```
    HOST_OUTSIDE_DOMAIN = "knative/host-outside-domain";

    /// A route that cannot fall back to HTTP has a common name that cert-manager takes.
    ///
    /// A certificate's common name has at most 64 bytes. For a long host Knative uses `k.<domain>` instead,
    /// and if that is too long as well, no certificate is issued and the route never becomes ready. Old
    /// releases always use the host; for them, turn `commonNameFallback` off.
    ///
    /// ```diff
    ///  kind: Route
    ///  --- # settings
    ///  configDomain:
    /// -  serverless.production.eu-central-1.platform.internal.example.com: ""
    /// +  serverless.eu.example.com: ""
    ///  configNetwork: {external-domain-tls: Enabled, http-protocol: redirected}
    /// ```
    COMMON_NAME_LENGTH = "knative/common-name-length";

    /// No public host answers on plain HTTP.
    ///
    /// By default Knative serves plain HTTP beside HTTPS, so a client can send its credentials unencrypted.
    /// The annotation, or `http-protocol` in `config-network`, redirects such requests. `onPlainHttp`
    /// decides whether this warns, rejects or is allowed.
    ///
    /// ```diff
    ///  kind: Route
    /// +metadata:
    /// +  annotations: {networking.knative.dev/http-protocol: redirected}
    ///  --- # settings
    ///  configDomain: {example.com: ""}
    ///  configNetwork: {external-domain-tls: Enabled}
    /// ```
    PLAIN_HTTP = "knative/plain-http";
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault<'c> {
    InvalidHost,
    TlsOff,
    OptedOut { annotation: &'static str },
    UnusableWildcard { certificate: &'c str, is_unissued: bool },
    Pending,
    OutsideDomain,
    LongCommonName,
    PlainHttp { annotation: Option<&'static str> },
}

impl Fault<'_> {
    pub(super) fn rule(self) -> &'static Rule {
        match self {
            Self::InvalidHost => &INVALID_HOST,
            Self::TlsOff => &TLS_OFF,
            Self::OptedOut { .. } => &TLS_OPT_OUT,
            Self::UnusableWildcard { .. } => &UNUSABLE_WILDCARD,
            Self::Pending => &CERTIFICATE_PENDING,
            Self::OutsideDomain => &HOST_OUTSIDE_DOMAIN,
            Self::LongCommonName => &COMMON_NAME_LENGTH,
            Self::PlainHttp { .. } => &PLAIN_HTTP,
        }
    }

    /// Returns `None` if the settings allow the fault.
    pub(super) fn severity(self, settings: &TlsSettings) -> Option<Severity> {
        match self {
            Self::InvalidHost | Self::OutsideDomain | Self::LongCommonName => Some(Severity::Error),
            Self::PlainHttp { .. } => settings.on_plain_http,
            _ => settings.on_uncovered_host,
        }
    }

    /// Whether issuing a certificate would mend it. Files cannot show that this has happened.
    pub(super) fn may_only_await_issuing(self) -> bool {
        matches!(self, Self::Pending | Self::UnusableWildcard { is_unissued: true, .. })
    }

    pub(super) fn report(self, host: &Host, severity: Option<Severity>, findings: &mut Findings) {
        match self {
            Self::OptedOut { annotation } | Self::PlainHttp { annotation: Some(annotation) } => {
                self.report_at(&ANNOTATIONS_AT.key(annotation), &host.name, severity, findings);
            }
            _ => host.origin.with_path(|at| self.report_at(at, &host.name, severity, findings)),
        }
    }

    fn report_at(self, at: &Path, host: &str, severity: Option<Severity>, findings: &mut Findings) {
        let (effect, help) = self.words();
        let message = match self {
            Self::UnusableWildcard { certificate, .. } => format!("host `{host}` {effect} `{certificate}`"),
            _ => format!("host `{host}` {effect}"),
        };
        let draft = match self {
            Self::InvalidHost | Self::OutsideDomain | Self::LongCommonName => {
                findings.invalid(self.rule(), at, message)
            }
            _ => findings.risky(self.rule(), at, message),
        };
        draft.severity(severity).help(help);
    }

    /// What would happen to the host, and the fix.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::InvalidHost => (
                "is not a valid domain name, so the route would never become ready",
                "change the name, the tag or what `domain-template` reads, to give two or more DNS labels of up to 63 bytes, 253 in all",
            ),
            Self::TlsOff => (
                "would be public with no certificate, since TLS is off in `config-network`",
                "set `external-domain-tls: Enabled` there, or make the route cluster-local",
            ),
            Self::OptedOut { .. } => (
                "would be public with no certificate, since the route opts out of TLS",
                "remove the annotation, or make the route cluster-local",
            ),
            Self::UnusableWildcard { .. } => (
                "would have no valid certificate, since Knative orders none and relies on Certificate",
                "that Certificate must be ready, and list the host or a wildcard for it",
            ),
            Self::Pending => (
                "has no ready certificate, so HTTPS would fail until Knative has ordered and got one",
                "allow time for that, or provide a wildcard Certificate for the namespace",
            ),
            Self::OutsideDomain => (
                "is outside the route's domain, so Knative would refuse its Certificate and the route would never become ready",
                "end `domain-template` in `.{{.Domain}}`, or provide a wildcard Certificate",
            ),
            Self::LongCommonName => (
                "needs a common name that is too long for cert-manager, so the route would never become ready",
                "shorten the host or its domain, or provide a wildcard Certificate",
            ),
            Self::PlainHttp { annotation: Some(_) } => {
                ("would answer on plain HTTP", "set the annotation to `redirected`")
            }
            Self::PlainHttp { annotation: None } => (
                "would answer on plain HTTP",
                "once it has a certificate, set the annotation `networking.knative.dev/http-protocol: redirected`",
            ),
        }
    }
}
