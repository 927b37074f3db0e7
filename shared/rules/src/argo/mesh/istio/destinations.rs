//! Where a route that carries the weights leads.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::fields::{Destination, DestinationRuleReference, Route};
use crate::Path;
use crate::argo::mesh::rollout::{Rollout, Sides};
use crate::argo::mesh::scope::Scope;
use crate::rule::rules;

rules! {
    /// Each chosen Istio route has a destination for the stable pods and one for the canary's.
    ///
    /// With a `destinationRule` these are its two subsets. Otherwise they are the two Services, and a host
    /// is compared up to its first dot. The controller adds neither, and marks the Rollout as invalid.
    /// `onMismatch` decides.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {istio: {virtualService: {name: front}}}
    ///  ---
    ///  kind: VirtualService
    ///  spec:
    ///    http:
    ///      - route:
    ///          - {destination: {host: web}, weight: 100}
    /// +        - {destination: {host: web-canary}, weight: 0}
    /// ```
    DESTINATIONS = "argo/istio-destinations";

    /// A chosen Istio route has no destination that the controller would delete or give the wrong weight.
    ///
    /// It deletes any destination with a weight but its own two, unless the subset is listed in
    /// `additionalSubsetNames`. It also gives the canary's weight to every destination whose host is the
    /// canary Service, even the stable subset. Both are warnings.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    strategy:
    ///      canary:
    ///        trafficRouting: {istio: {virtualService: {name: front}}}
    ///  ---
    ///  kind: VirtualService
    ///  spec:
    ///    http:
    ///      - route:
    ///          - {destination: {host: web}, weight: 90}
    ///          - {destination: {host: web-canary}, weight: 0}
    /// -        - {destination: {host: legacy}, weight: 10}
    /// ```
    OTHER_DESTINATIONS = "argo/istio-other-destinations";
}

/// How a Rollout tells its destinations apart.
pub(super) struct Split<'a> {
    services: Sides<'a>,
    subsets: Option<Sides<'a>>,
    additional_subsets: BTreeSet<&'a str>,
}

impl<'a> Split<'a> {
    pub(super) fn new(rollout: &Rollout<'a>, rule: Option<&DestinationRuleReference<'a>>) -> Self {
        Self {
            services: rollout.services_or_ping_pong(),
            subsets: rule.map(DestinationRuleReference::subsets),
            additional_subsets: rule
                .iter()
                .flat_map(|rule| rule.additional_subset_names.iter().copied())
                .collect(),
        }
    }

    /// `subject` names the route in a message.
    pub(super) fn check(&self, route: &Route, subject: &dyn Display, at: &Path, scope: &mut Scope) {
        let sides = self.subsets.unwrap_or(self.services);
        let names = route.shares.iter().map(|share| match self.subsets {
            Some(_) => share.destination.subset,
            None => share.destination.service(),
        });
        let mut is_complete = !sides.stable.name.is_empty() && !sides.canary.name.is_empty();
        for side in sides.absent_from(names) {
            is_complete = false;
            scope
                .mismatch(&DESTINATIONS, at, format_args!("{subject} has no destination for {side}"))
                .help("add one to its `route`, or choose another route");
        }
        // In an incomplete route, another destination is most likely the missing one, misspelt.
        if is_complete {
            self.check_others(route, subject, at, scope);
        }
    }

    fn check_others(&self, route: &Route, subject: &dyn Display, at: &Path, scope: &mut Scope) {
        let canary = self.services.canary;
        for share in &route.shares {
            let destination = &share.destination;
            let stable_subset = self.subsets.map(|it| it.stable).filter(|it| it.name == destination.subset);
            if let Some(subset) = stable_subset
                && !canary.name.is_empty()
                && destination.service() == canary.name
            {
                scope
                    .findings()
                    .risky(
                        &OTHER_DESTINATIONS,
                        at,
                        format_args!(
                            "{subject} reaches {subset} through {canary}, so it gets the canary's weight"
                        ),
                    )
                    .help("remove `canaryService`, which subsets do not need, or use another host");
            } else if share.weight != 0 && !self.keeps(destination) && !scope.rollout.steps.has_experiment {
                scope
                    .findings()
                    .risky(
                        &OTHER_DESTINATIONS,
                        at,
                        format_args!(
                            "{subject} has another destination at `{}`, which the controller deletes",
                            destination.host
                        ),
                    )
                    .help("move it to a route of its own, or list its subset in `additionalSubsetNames`");
            }
        }
    }

    fn keeps(&self, destination: &Destination) -> bool {
        self.services.includes(destination.service())
            || self.subsets.is_some_and(|subsets| subsets.includes(destination.subset))
            || self.additional_subsets.contains(destination.subset)
    }
}
