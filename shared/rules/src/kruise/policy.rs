//! The policy `resource-distribution`.

use super::distribution::{self, Distribution};
use super::{contents, metadata, permission, resource, targets, warnings};
use crate::deletion::Exempt;
use crate::rule::LOOKUP_RULES;
use crate::{
    Cluster, Findings, InvalidSettings, Lookups, Patch, Policy, Request, RuleSet, Rulebook, Settings,
    Severity, kinds,
};

/// Rejects a ResourceDistribution whose Secret or ConfigMap the API server would refuse.
#[derive(Debug)]
pub struct ResourceDistribution {
    feature_gate_enabled: bool,
    require_author_permission: bool,
    on_lookup_error: Severity,
}

impl Rulebook for ResourceDistribution {
    const RULES: &'static [RuleSet] = &[
        distribution::RULES,
        metadata::RULES,
        resource::RULES,
        contents::RULES,
        targets::RULES,
        permission::RULES,
        warnings::RULES,
        LOOKUP_RULES,
    ];
}

impl Policy for ResourceDistribution {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            feature_gate_enabled: settings.flag(
                "featureGateEnabled",
                true,
                "Mirrors Kruise's `ResourceDistributionGate`. When it is off, every distribution is refused with code 403.",
            )?,
            require_author_permission: settings.flag(
                "requireAuthorPermission",
                false,
                "Requires that whoever writes a distribution may also write its copies.",
            )?,
            on_lookup_error: settings.on_lookup_error()?,
        })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        if !request.is_about(&kinds::RESOURCE_DISTRIBUTION) {
            return None;
        }
        let new = Distribution::read(request.new_object(findings)?, findings)?;
        let old = request.stored_object().and_then(Distribution::read_stored);
        let old = old.as_ref();
        if Exempt::UpdatesKeeping(&|| old.is_some_and(|old| new.has_same_spec(old))).covers(request) {
            return None;
        }
        if !self.feature_gate_enabled {
            Distribution::refuse_for_gate(findings);
            if findings.settles_verdict() {
                return None;
            }
        }
        let resource = new.check(old, findings)?;
        if self.require_author_permission {
            let lookups = &mut Lookups::new(cluster, self.on_lookup_error);
            permission::check_author(request, (&new, old), &resource, lookups, findings);
        }
        resource.warn(old, findings);
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        request.is_about(&kinds::RESOURCE_DISTRIBUTION)
    }
}
