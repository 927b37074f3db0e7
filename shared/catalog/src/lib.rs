//! The list of tidegate's policies, with what each matches and reads.
//!
//! Everything that must agree with a policy's `metadata.yml` and `deployment.yml` is derived from
//! here: the modules' metadata, `policy.yaml`, the chart, and the command line's matching.

pub mod admission;
mod declared;
mod list;

use tidegate_rules::settings::{Declaration, nearest};
use tidegate_rules::{Definition, InvalidSettings, Rule, Settings};

pub use declared::{Deployment, Grant, Kind, MatchRule, Metadata};

/// A policy, with its declarations read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its name.
    pub name: &'static str,
    /// Its code and files.
    pub definition: &'static Definition,
    /// Its `metadata.yml`.
    pub metadata: Metadata,
    /// Its `deployment.yml`.
    pub deployment: Deployment,
    /// The settings that it reads.
    pub settings: Vec<Declaration>,
}

/// Why a policy could not be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No policy has this name.
    #[error("there is no policy `{name}`; did you mean `{nearest}`?")]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The nearest one that exists.
        nearest: &'static str,
    },
    /// One of the policy's own files is malformed.
    #[error("policy `{0}`: {1}")]
    Malformed(&'static str, tidegate_yaml::Error),
    /// The policy refuses its own defaults.
    #[error("policy `{0}`: {1}")]
    Defaults(&'static str, InvalidSettings),
}

impl Entry {
    /// Every policy, grouped by add-on.
    pub fn all() -> Result<Vec<Self>, Error> {
        list::DEFINITIONS.iter().map(Self::read).collect()
    }

    /// The policy of this name.
    pub fn named(name: &str) -> Result<Self, Error> {
        let Some(definition) = list::DEFINITIONS.iter().find(|definition| definition.name == name) else {
            let nearest = nearest(name, list::DEFINITIONS.iter().map(|definition| definition.name));
            return Err(Error::Unknown { name: name.to_owned(), nearest: nearest.unwrap_or_default() });
        };
        Self::read(definition)
    }

    fn read(definition: &'static Definition) -> Result<Self, Error> {
        let name = definition.name;
        let malformed = |error| Error::Malformed(name, error);
        Ok(Self {
            name,
            definition,
            metadata: tidegate_yaml::from_str(definition.metadata).map_err(malformed)?,
            deployment: tidegate_yaml::from_str(definition.deployment).map_err(malformed)?,
            settings: Settings::declared_by(definition.configure)
                .map_err(|error| Error::Defaults(name, error))?,
        })
    }

    /// Every rule that the policy can report.
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.definition.rules.iter().copied().flatten()
    }

    /// An annotation of its metadata, or `""`.
    pub fn annotation(&self, key: &str) -> &str {
        self.metadata.annotations.get(key).map_or("", String::as_str)
    }

    /// One sentence on what it does.
    pub fn description(&self) -> &str {
        self.annotation("io.kubewarden.policy.description").trim()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_rule_id_means_one_thing() {
        let mut seen = BTreeMap::new();
        for rule in Entry::all().unwrap().iter().flat_map(Entry::rules) {
            assert_eq!(*seen.entry(rule.id).or_insert(rule), rule);
        }
    }

    #[test]
    fn each_kind_that_is_read_has_its_rbac() {
        for entry in Entry::all().unwrap() {
            let calls = |prefix| entry.metadata.host_capabilities.iter().any(|call| call.starts_with(prefix));
            let grants = |verb| {
                entry.deployment.rbac.iter().any(|grant| grant.verbs.iter().any(|granted| granted == verb))
            };
            assert_eq!(calls("kubernetes/get"), grants("get"), "{}", entry.name);
            assert_eq!(calls("kubernetes/list"), grants("list") && grants("watch"), "{}", entry.name);
            assert_eq!(calls("kubernetes/can_i"), grants("create"), "{}", entry.name);
            for Kind { api_version, kind } in &entry.metadata.context_aware_resources {
                let group = tidegate_rules::kube::split_api_version(api_version).0.to_owned();
                let covers = |grant: &Grant| {
                    grant.api_groups.contains(&group) && grant.resources.contains(&admission::plural(kind))
                };
                assert!(
                    entry.deployment.rbac.iter().any(covers),
                    "{} has no grant for {api_version} {kind}",
                    entry.name
                );
            }
        }
    }

    #[test]
    fn a_near_miss_names_the_policy() {
        let error = Entry::named("kubeadm-controlplane").unwrap_err().to_string();
        assert_eq!(error, "there is no policy `kubeadm-controlplane`; did you mean `kubeadm-control-plane`?");
    }
}
