//! The policy `knative-config`: the ConfigMaps that configure Knative Serving, and the operator's copy of them.

mod autoscaler;
mod data;
mod defaults;
mod deployment;
mod domain;
mod example;
mod features;
mod gc;
mod housekeeping;
mod ignored;
mod maps;
mod network;
mod operator;
mod stray_keys;
mod templates;
mod yaml;

use super::change::Change;
use super::config_map::knative_namespace;
use crate::json::AnyObject;
use crate::kube::ObjectMeta;
use crate::stored_faults::Same;
use crate::{
    Cluster, Findings, InvalidSettings, Patch, Path, Policy, Request, RuleSet, Rulebook, Settings, kinds,
};

const DATA_AT: Path = Path::new("data");

/// Refuses a configuration that Knative Serving could not load.
pub struct KnativeConfig {
    knative_namespace: String,
}

impl Rulebook for KnativeConfig {
    const RULES: &'static [RuleSet] = &[
        data::RULES,
        templates::RULES,
        domain::RULES,
        example::RULES,
        ignored::RULES,
        stray_keys::RULES,
        network::RULES,
        operator::RULES,
    ];
}

impl Policy for KnativeConfig {
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self { knative_namespace: knative_namespace(settings)? })
    }

    fn review<'a>(
        &self,
        request: &Request<'a>,
        _: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>> {
        let change = Change::of(request, &[kinds::CONFIG_MAP, kinds::KNATIVE_SERVING], findings)?;
        let (new, stored) = (change.new.json, change.old.as_ref().map(|old| old.json));
        if change.kind == kinds::KNATIVE_SERVING {
            Same::Wording.spare_stored(new, stored, findings, operator::check);
        } else if change.namespace == self.knative_namespace {
            // Knative Eventing and Tekton have ConfigMaps of the same names in their own namespaces.
            let map = maps::named(change.name().strip_prefix(maps::PREFIX)?)?;
            Same::Wording.spare_stored(new, stored, findings, |object, findings| {
                let data = object.get("data");
                data.decode::<AnyObject>(&DATA_AT, findings);
                example::check(ObjectMeta::of(object), data, findings);
                map.check(data.members(), &DATA_AT, findings);
            });
        }
        None
    }

    fn concerns(&self, kind: &str, namespace: &str, name: &str) -> bool {
        let is_knatives = || name.strip_prefix(maps::PREFIX).and_then(maps::named).is_some();
        kind != kinds::CONFIG_MAP.name || (namespace == self.knative_namespace && is_knatives())
    }

    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, request: &Request) -> bool {
        Change::of(request, &[kinds::CONFIG_MAP, kinds::KNATIVE_SERVING], &mut Findings::keeping(0)).is_some()
    }
}
