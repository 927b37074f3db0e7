//! The policy `rollout-mesh`.

use super::rollout::Rollout;
use super::scope::Scope;
use super::{ambassador, apisix, app_mesh, gateway, istio, routers, scope, smi, traefik};
use crate::argo::review::{Context, Severities};
use crate::rule::LOOKUP_RULES;
use crate::{
    Cluster, Findings, InvalidSettings, Json, Patch, Policy, Request, RuleSet, Rulebook, Settings, kinds,
};

/// Rejects a Rollout that could not shift traffic through its service mesh or gateway.
#[derive(Clone, Debug)]
pub struct RolloutMesh {
    severities: Severities,
}

impl Rulebook for RolloutMesh {
    const RULES: &'static [RuleSet] = &[
        routers::RULES,
        scope::RULES,
        istio::RULES,
        istio::routes::RULES,
        istio::destinations::RULES,
        istio::subsets::RULES,
        traefik::RULES,
        apisix::RULES,
        ambassador::RULES,
        app_mesh::RULES,
        smi::RULES,
        gateway::RULES,
        LOOKUP_RULES,
    ];
}

impl Policy for RolloutMesh {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { severities: Severities::configure(settings)? })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        if request.is_about(&kinds::ROLLOUT) {
            self.severities.review(request, cluster, findings, check);
        }
        None
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        let routing = request.object.at("spec.strategy.canary.trafficRouting");
        crate::argo::review::has_spec_to_judge(request)
            && ROUTERS.iter().any(|(field, _)| routing.get(field).is_present())
    }
}

type CheckRouter = fn(Json, &mut Scope);

/// Each router's field of `trafficRouting`, and the check of what it holds.
const ROUTERS: [(&str, CheckRouter); 7] = [
    ("istio", istio::check),
    ("traefik", traefik::check),
    ("apisix", apisix::check),
    ("ambassador", ambassador::check),
    ("appMesh", app_mesh::check),
    ("smi", smi::check),
    ("plugins", gateway::check),
];

fn check(object: Json, context: &mut Context) {
    let routing = object.at("spec.strategy.canary.trafficRouting");
    let blocks = ROUTERS.map(|(field, check_router)| (routing.get(field), check_router));
    if blocks.iter().all(|(block, _)| block.is_absent()) {
        return routers::check_unknown(routing, context.findings);
    }
    let Some(rollout) = Rollout::read(object, context.findings) else { return };
    routers::check_services(&rollout, routing, context.findings);
    let mut scope = Scope::new(&rollout, context);
    for (block, check_router) in blocks.into_iter().filter(|(block, _)| block.is_present()) {
        check_router(block, &mut scope);
    }
}
