//! What the operator has chosen for `knative-route-tls`.

use crate::Severity;
use crate::knative::config_map::Source;
use crate::knative::domains::Domains;
use crate::knative::route_settings::RouteSettings;

pub(super) struct TlsSettings {
    /// `None` allows it without a finding.
    pub(super) on_uncovered_host: Option<Severity>,
    /// `None` allows it without a finding.
    pub(super) on_plain_http: Option<Severity>,
    pub(super) has_common_name_fallback: bool,
    pub(super) cluster_domain: String,
    pub(super) visibility_label: String,
    pub(super) allows_lists: bool,
    pub(super) domains: Source<Domains>,
    pub(super) shared: RouteSettings,
}
