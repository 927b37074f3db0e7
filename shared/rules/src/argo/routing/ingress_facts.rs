//! What the rules need to know of an Ingress, whichever Rollout refers to it.

use std::collections::BTreeMap;

use crate::Json;
use crate::argo::ingress::{Ingress, paths_of, service_of, uses_annotation};
use crate::argo::record::{RECORD, Record};
use crate::kube::ObjectMeta;

/// How the paths of an Ingress name a service. Where they differ, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Nowhere,
    Directly,
    ThroughAction,
}

#[derive(Default)]
pub(super) struct IngressFacts {
    services: BTreeMap<String, Naming>,
    /// The index of the rule and of the path, for each backend that has no `service`.
    pub(super) serviceless_paths: Vec<(usize, usize)>,
    pub(super) rules_without_http: Vec<usize>,
}

impl IngressFacts {
    pub(super) fn of(object: Json, version: &str) -> Self {
        let mut facts = Self::default();
        for (rule_index, rule) in Ingress::new(object, version).rules().enumerate() {
            if rule.http.is_none() {
                facts.rules_without_http.push(rule_index);
            }
            for (index, backend) in paths_of(rule).map(|path| &path.backend).enumerate() {
                if backend.service.is_none() {
                    facts.serviceless_paths.push((rule_index, index));
                }
                let naming = if uses_annotation(backend) { Naming::ThroughAction } else { Naming::Directly };
                let known = facts.services.entry(service_of(backend).to_owned()).or_insert(naming);
                *known = naming.max(*known);
            }
        }
        facts
    }

    pub(super) fn naming_of(&self, service: &str) -> Naming {
        self.services.get(service).copied().unwrap_or(Naming::Nowhere)
    }
}

/// Why the controller cannot read its record on an Ingress, if it cannot. Only ALB needs the record.
pub(super) struct RecordFault(pub(super) Option<String>);

impl RecordFault {
    pub(super) fn of(ingress: ObjectMeta) -> Self {
        Self(
            Record::parse(ingress.annotation(RECORD).unwrap_or_default())
                .err()
                .map(|fault| fault.to_string()),
        )
    }
}
