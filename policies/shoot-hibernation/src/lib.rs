//! Refuses to hibernate a Shoot that could not wake.

use tidegate_rules::gardener::{self, Model, Profile};
use tidegate_rules::{
    Cluster, Findings, InvalidSettings, Lookups, Patch, Policy, Request, Settings, Severity, rule,
};

tidegate_guest::export!(ShootHibernation, "shoot-hibernation", [gardener::HIBERNATION_RULES, rule::LOOKUPS]);

#[derive(Clone, Copy)]
enum ConstraintSource {
    Status,
    Cluster,
}

struct ShootHibernation {
    source: ConstraintSource,
    on_lookup_error: Severity,
    model: Model,
}

impl Policy for ShootHibernation {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            source: settings.choice(
                "constraintSource",
                &[("status", ConstraintSource::Status), ("cluster", ConstraintSource::Cluster)],
                "`status` trusts the Shoot's stored constraint. `cluster` works it out from this cluster's own webhooks, and is the only one to use the other settings.",
            )?,
            on_lookup_error: settings.on_lookup_error()?,
            model: Model::configure(settings, Profile::ALL)?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let is_shoot = (request.kind.group, request.kind.kind) == ("core.gardener.cloud", "Shoot");
        if !is_shoot || !matches!(request.subresource, "" | "binding") {
            return None;
        }
        let write = request.write(findings)?;
        let old = write.old.filter(|old| gardener::starts_hibernating(write.new, *old, findings))?;
        // The server keeps the stored status, and a manifest from Git has none.
        let status = old.get("status");
        match self.source {
            ConstraintSource::Status => gardener::check_stored_constraint(status, findings),
            ConstraintSource::Cluster => {
                gardener::check_cluster(
                    status,
                    &self.model,
                    &mut Lookups::new(cluster, self.on_lookup_error),
                    findings,
                );
            }
        }
        None
    }
}
