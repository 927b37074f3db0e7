//! What can be wrong with a public host, and the words for it.

use super::Tls;
use super::site::Host;
use crate::knative::route::ANNOTATIONS_AT;
use crate::knative::rules;
use crate::{Findings, Path, Rule};

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault<'c> {
    InvalidHost,
    TlsOff,
    OptedOut { annotation: &'static str },
    UnusableWildcard { certificate: &'c str },
    Pending,
    OutsideDomain,
    LongCommonName,
    PlainHttp { annotation: Option<&'static str> },
}

impl Fault<'_> {
    pub(super) fn rule(self) -> &'static Rule {
        match self {
            Self::InvalidHost => &rules::INVALID_HOST,
            Self::TlsOff => &rules::TLS_OFF,
            Self::OptedOut { .. } => &rules::TLS_OPT_OUT,
            Self::UnusableWildcard { .. } => &rules::UNUSABLE_WILDCARD,
            Self::Pending => &rules::CERTIFICATE_PENDING,
            Self::OutsideDomain => &rules::HOST_OUTSIDE_DOMAIN,
            Self::LongCommonName => &rules::COMMON_NAME_LENGTH,
            Self::PlainHttp { .. } => &rules::PLAIN_HTTP,
        }
    }

    pub(super) fn report(self, host: &Host, settings: &Tls, findings: &mut Findings) {
        match self {
            Self::OptedOut { annotation } | Self::PlainHttp { annotation: Some(annotation) } => {
                self.report_at(&ANNOTATIONS_AT.key(annotation), &host.name, settings, findings);
            }
            _ => host.origin.with_path(|at| self.report_at(at, &host.name, settings, findings)),
        }
    }

    fn report_at(self, at: &Path, host: &str, settings: &Tls, findings: &mut Findings) {
        let (effect, help) = self.words();
        let message = match self {
            Self::UnusableWildcard { certificate } => {
                ["host `", host, "` ", effect, " `", certificate, "`"].concat()
            }
            _ => ["host `", host, "` ", effect].concat(),
        };
        let draft = match self {
            Self::InvalidHost | Self::OutsideDomain | Self::LongCommonName => {
                findings.invalid(self.rule(), at, message)
            }
            Self::PlainHttp { .. } => {
                findings.risky(self.rule(), at, message).severity(settings.on_plain_http)
            }
            _ => findings.risky(self.rule(), at, message).severity(settings.on_uncovered_host),
        };
        draft.help(help);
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
