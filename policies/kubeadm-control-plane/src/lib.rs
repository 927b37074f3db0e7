//! Rejects a KubeadmControlPlane that Cluster API's own webhook would reject.

use tidegate_rules::cluster_api::{self, Options, rules};
use tidegate_rules::{
    Cluster, Findings, InvalidSettings, Lookups, Patch, Policy, Request, Settings, Severity, rule,
};

tidegate_guest::export!(KubeadmControlPlane, "kubeadm-control-plane", [rules::CONTROL_PLANE, rule::LOOKUPS]);

struct KubeadmControlPlane {
    options: Options,
    on_missing_reference: Severity,
    on_lookup_error: Severity,
}

impl Policy for KubeadmControlPlane {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            options: Options::configure(settings)?,
            on_missing_reference: settings.on_missing_reference()?,
            on_lookup_error: settings.on_lookup_error()?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        if request.subresource.is_empty() {
            cluster_api::validate(request, &self.options, findings);
        } else {
            let lookups = &mut Lookups::new(cluster, self.on_lookup_error);
            cluster_api::validate_scale(
                request,
                self.options.release,
                self.on_missing_reference,
                lookups,
                findings,
            );
        }
        None
    }
}
