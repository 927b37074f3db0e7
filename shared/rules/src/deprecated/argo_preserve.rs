//! What `argo::preserve` used to hold.

use crate::argo::RolloutIngressPreserve;
use crate::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings};

super::released_rules! {
    RULES of RolloutIngressPreserve:
    PRESERVED = "argo/preserved",
}

/// The settings of `rollout-ingress-preserve`.
#[deprecated = "use `argo::RolloutIngressPreserve`"]
#[derive(Clone, Debug)]
pub struct Options {
    policy: RolloutIngressPreserve,
}

impl Options {
    /// Reads the settings.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        RolloutIngressPreserve::configure(settings).map(|policy| Self { policy })
    }
}

/// The updated Ingress, with what its live Rollouts own put back.
#[deprecated = "use `argo::RolloutIngressPreserve`"]
pub fn repair<'a>(
    request: &Request<'a>,
    options: &Options,
    cluster: &dyn Cluster,
    findings: &mut Findings,
) -> Option<Patch<'a>> {
    options.policy.review(request, cluster, findings)
}
