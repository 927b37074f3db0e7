//! The policy `kubeadm-control-plane-defaults`.

use super::defaults::defaulted_object;
use super::options::Release;
use crate::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, RuleSet, Rulebook, Settings};

/// Fills in the defaults of a KubeadmControlPlane, as Cluster API's own webhook does.
#[derive(Debug)]
pub struct KubeadmControlPlaneDefaults {
    release: Release,
}

impl Policy for KubeadmControlPlaneDefaults {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { release: Release::configure(settings)? })
    }

    fn review<'a>(&self, request: &Request<'a>, _: &dyn Cluster, _: &mut Findings) -> Option<Patch<'a>> {
        defaulted_object(request, self.release)
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        request.is_about(&crate::kinds::KUBEADM_CONTROL_PLANE)
    }
}

impl Rulebook for KubeadmControlPlaneDefaults {
    const RULES: &'static [RuleSet] = &[];
}
