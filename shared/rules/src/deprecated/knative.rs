//! The entry points of the Knative policies, from before each was a [`Policy`].

use crate::kinds::{KNATIVE_ROUTE, KNATIVE_SERVICE};
use crate::knative::{KnativeRoute, KnativeRouteDefaults, KnativeRouteTls, change};
use crate::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings};

/// The kinds that carry a traffic list.
#[deprecated = "each policy picks its own kinds in `Policy::review`"]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A Route.
    Route,
    /// A Knative Service.
    Service,
}

/// A CREATE or UPDATE that the Knative policies judge.
#[deprecated = "pass the `Request` to `Policy::review`"]
#[derive(Clone, Copy, Debug)]
pub struct Change<'a>(Request<'a>);

impl<'a> Change<'a> {
    /// The change, if it is to one of these kinds. An object that is being deleted is never held up.
    pub fn of(request: &Request<'a>, kinds: &[Kind], findings: &mut Findings) -> Option<Self> {
        let known = |kind: &Kind| match kind {
            Kind::Route => KNATIVE_ROUTE,
            Kind::Service => KNATIVE_SERVICE,
        };
        let kinds: Vec<_> = kinds.iter().map(known).collect();
        change::Change::of(request, &kinds, findings).map(|_| Self(*request))
    }

    fn decoded(&self, findings: &mut Findings) -> Option<change::Change<'a>> {
        change::Change::of(&self.0, &[KNATIVE_ROUTE, KNATIVE_SERVICE], findings)
    }
}

/// The settings of `knative-route-defaults`.
#[deprecated = "use `KnativeRouteDefaults`, which is a `Policy`"]
pub struct Defaults(KnativeRouteDefaults);

impl Defaults {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        KnativeRouteDefaults::configure(settings).map(Self)
    }

    /// The Route with its defaults, if it lacks any.
    pub fn apply<'a>(
        &self,
        change: &Change<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        self.0.apply(&change.decoded(findings)?, cluster, findings)
    }
}

/// The settings of `knative-route`.
#[deprecated = "use `KnativeRoute`, which is a `Policy`"]
pub struct Validation(KnativeRoute);

impl Validation {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        KnativeRoute::configure(settings).map(Self)
    }

    /// Reports what Knative would refuse, or would admit and then fail to reconcile.
    pub fn check(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        if let Some(change) = change.decoded(findings) {
            self.0.check(&change, cluster, findings);
        }
    }
}

/// The settings of `knative-route-tls`.
#[deprecated = "use `KnativeRouteTls`, which is a `Policy`"]
pub struct Tls(KnativeRouteTls);

impl Tls {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        KnativeRouteTls::configure(settings).map(Self)
    }

    /// Reports each fault of a public host that the stored object does not have too.
    pub fn check(&self, change: &Change, cluster: &dyn Cluster, findings: &mut Findings) {
        if let Some(change) = change.decoded(findings) {
            self.0.check(&change, cluster, findings);
        }
    }
}
