//! Refuses a Knative Route or Service whose traffic could not be routed.

use tidegate_rules::knative::{Change, Kind, Validation, rules};
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings, rule};

tidegate_guest::export!(
    KnativeRoute,
    "knative-route",
    [rules::VALIDATION, rules::TEMPLATES, rules::CONFIG, rule::LOOKUPS]
);

struct KnativeRoute(Validation);

impl Policy for KnativeRoute {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Validation::configure(settings).map(Self)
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
