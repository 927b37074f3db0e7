//! The policy `rollout-ingress-preserve`.

use super::repair::{self, OPT_OUT, Repair};
use super::update::{Parts, Rollouts, Update};
use super::usernames::matches_username;
use super::{claims, nginx};
use crate::argo::ingress::is_ingress;
use crate::deletion::Exempt;
use crate::kube::ObjectMeta;
use crate::rule::LOOKUP_RULES;
use crate::{
    Cluster, Findings, InvalidSettings, Lookups, Patch, Policy, Request, RuleSet, Rulebook, Settings,
    Severity,
};

const USERS_SETTING: &str = "controllerUsers";
const PARTS_SETTING: &str = "parts";

/// Keeps other writers from undoing what Argo Rollouts wrote to an Ingress.
#[derive(Clone, Debug)]
pub struct RolloutIngressPreserve {
    controller_users: Vec<String>,
    parts: Parts,
    migrate_legacy_record: bool,
    on_lookup_error: Severity,
}

impl Rulebook for RolloutIngressPreserve {
    const RULES: &'static [RuleSet] = &[repair::RULES, LOOKUP_RULES];
}

impl Policy for RolloutIngressPreserve {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let users = settings.list(
            USERS_SETTING,
            &["system:serviceaccount:*:*argo-rollouts*"],
            "Usernames whose writes pass untouched. `*` is any run of characters without `:`. If the controller is not matched, its weight changes are undone.",
        )?;
        if users.is_empty() {
            return Err(InvalidSettings::new(
                USERS_SETTING,
                "must name the controller, or its writes are undone",
            ));
        }
        Ok(Self {
            controller_users: users.into_iter().map(str::to_owned).collect(),
            parts: parts_named(&settings.list(
                PARTS_SETTING,
                &["annotations"],
                "What is put back: any of `annotations`, `labels` and `spec`.",
            )?)?,
            migrate_legacy_record: settings.flag(
                "migrateLegacyRecord",
                false,
                "Moves live Rollouts' entries from `managed-alb-actions` to `managed-alb-annotations`.",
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
        if !is_ingress(request) || Exempt::Updates.covers(request) {
            return None;
        }
        let write = request.write(findings)?;
        let old = write.old?;
        if self.is_controller(request.username())
            || ObjectMeta::of(write.new).annotation(OPT_OUT) == Some("false")
        {
            return None;
        }
        let update = Update::new(request, write.new, old, self.parts)?;
        let lookups = Lookups::new(cluster, self.on_lookup_error);
        let mut rollouts = Rollouts::new(lookups, request.namespace_or_default(), findings);
        let mut repair = Repair::of(write.new);
        claims::restore(&update, self.migrate_legacy_record, &mut rollouts, &mut repair);
        nginx::restore(&update, &mut rollouts, &mut repair);
        // Half a repair could leave a record without its actions, or a route without its conditions.
        if rollouts.all_answered() { repair.finish(findings) } else { None }
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        let update =
            request.stored_object().and_then(|old| Update::new(request, request.object, old, self.parts));
        is_ingress(request)
            && update.is_some()
            && ObjectMeta::of(request.object).annotation(OPT_OUT) != Some("false")
    }
}

impl RolloutIngressPreserve {
    fn is_controller(&self, username: &str) -> bool {
        self.controller_users.iter().any(|pattern| matches_username(pattern, username))
    }
}

fn parts_named(names: &[&str]) -> Result<Parts, InvalidSettings> {
    let refusal =
        || InvalidSettings::new(PARTS_SETTING, "expected one or more of `annotations`, `labels`, `spec`");
    let mut parts = Parts::default();
    for name in names {
        match *name {
            "annotations" => parts.annotations = true,
            "labels" => parts.labels = true,
            "spec" => parts.spec = true,
            _ => return Err(refusal()),
        }
    }
    if names.is_empty() { Err(refusal()) } else { Ok(parts) }
}
