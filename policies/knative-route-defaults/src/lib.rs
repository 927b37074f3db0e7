//! Fills in a Knative Route's traffic defaults, records its author, and can pin its classes.

use tidegate_rules::knative::{Change, Defaults, Kind, rules};
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings, rule};

tidegate_guest::export!(
    KnativeRouteDefaults,
    "knative-route-defaults",
    [rules::DEFAULTS, rules::CONFIG, rule::LOOKUPS]
);

struct KnativeRouteDefaults(Defaults);

impl Policy for KnativeRouteDefaults {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Defaults::configure(settings).map(Self)
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let change = Change::of(request, &[Kind::Route], findings)?;
        self.0.apply(&change, cluster, findings)
    }
}
