//! Fills in the defaults of a KubeadmControlPlane, as Cluster API's own webhook does.

use tidegate_rules::cluster_api::{self, Release};
use tidegate_rules::{Cluster, Findings, InvalidSettings, Patch, Policy, Request, Settings};

tidegate_guest::export!(KubeadmControlPlaneDefaults, "kubeadm-control-plane-defaults", []);

struct KubeadmControlPlaneDefaults {
    release: Release,
}

impl Policy for KubeadmControlPlaneDefaults {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { release: Release::configure(settings)? })
    }

    fn review<'a>(&self, request: &Request<'a>, _: &dyn Cluster, _: &mut Findings) -> Option<Patch<'a>> {
        cluster_api::apply_defaults(request, self.release)
    }
}
