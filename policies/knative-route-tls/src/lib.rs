//! Checks that the public hosts of a Knative Route or Service are valid and served over TLS.

use tidegate_rules::knative::{Change, Kind, Tls, rules};
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings, rule};

tidegate_guest::export!(
    KnativeRouteTls,
    "knative-route-tls",
    [rules::TLS, rules::TEMPLATES, rules::CONFIG, rule::LOOKUPS]
);

struct KnativeRouteTls(Tls);

impl Policy for KnativeRouteTls {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Tls::configure(settings).map(Self)
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let change = Change::of(request, &[Kind::Route, Kind::Service], findings)?;
        self.0.check(&change, cluster, findings);
        None
    }
}
