//! What a policy needs from a cluster: the resources that it matches, and access to those that it reads.

use std::fmt::{self, Display};

use serde_json::Value;
use tidegate_catalog::admission::resource_name;
use tidegate_catalog::{Entry, Grant, Kind, MatchRule};
use tidegate_rules::kube::split_api_version;

pub(super) const KUBEWARDEN_GROUP: &str = "policies.kubewarden.io";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Resource<'a> {
    pub(super) group: &'a str,
    pub(super) plural: &'a str,
}

impl Resource<'_> {
    /// Whether it comes with neither Kubernetes nor Kubewarden.
    pub(super) fn is_of_an_add_on(self) -> bool {
        self.group.contains('.') && !self.group.ends_with(".k8s.io") && self.group != KUBEWARDEN_GROUP
    }
}

impl Display for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dot = if self.group.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}", self.plural, self.group)
    }
}

/// One verb on a resource, or on one object of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Access<'a> {
    pub(super) resource: Resource<'a>,
    pub(super) name: Option<&'a str>,
    pub(super) verb: &'a str,
}

impl Display for Access<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.resource)?;
        self.name.map_or(Ok(()), |name| write!(f, "/{name}"))
    }
}

/// Every pair of a group and a plural. A subresource stands for its resource.
fn resources<'a>(groups: &'a [String], plurals: &'a [String]) -> impl Iterator<Item = Resource<'a>> {
    let plurals = || plurals.iter().filter_map(|entry| entry.split('/').next());
    groups.iter().flat_map(move |group| plurals().map(move |plural| Resource { group, plural }))
}

pub(super) fn matched<'a>(
    rules: impl IntoIterator<Item = &'a MatchRule>,
) -> impl Iterator<Item = Resource<'a>> {
    rules.into_iter().flat_map(|rule| resources(&rule.api_groups, &rule.resources))
}

/// What the audit scanner lists, each in its version. It drops the rules that have a `*`, or no `CREATE`.
pub(super) fn audited(rules: &[MatchRule]) -> impl Iterator<Item = (Resource<'_>, &str)> {
    let is_audited = |rule: &&MatchRule| {
        let mut names = rule.api_groups.iter().chain(&rule.api_versions).chain(&rule.resources);
        rule.operations.iter().any(|operation| operation == "CREATE") && names.all(|name| name != "*")
    };
    rules.iter().filter(is_audited).flat_map(|rule| {
        matched([rule])
            .flat_map(|resource| rule.api_versions.iter().map(move |version| (resource, &**version)))
    })
}

/// What the policy server must be allowed, for a policy with these settings.
pub(super) fn lookups<'a>(policy: &'a Entry, settings: &Value) -> Vec<Access<'a>> {
    let reads_when = &policy.deployment.reads_when;
    if !reads_when.is_empty() && !reads_when.iter().any(|(name, value)| settings.get(name) == Some(value)) {
        return Vec::new();
    }
    let may_list = settings.get("allowLists") != Some(&Value::Bool(false));
    let is_needed = |grant: &&Grant| may_list || !grant.verbs.iter().any(|verb| verb == "list");
    let mut needed = Vec::new();
    for grant in policy.deployment.rbac.iter().filter(is_needed) {
        let mut names: Vec<_> = grant.resource_names.iter().map(|name| Some(&**name)).collect();
        if names.is_empty() {
            names.push(None);
        }
        for resource in resources(&grant.api_groups, &grant.resources) {
            for verb in &grant.verbs {
                needed.extend(names.iter().map(|&name| Access { resource, name, verb }));
            }
        }
    }
    needed
}

/// What must be in the `contextAwareResources` of a policy with these settings.
pub(super) fn kinds_read<'a>(
    policy: &'a Entry,
    settings: &Value,
) -> impl Iterator<Item = &'a Kind> + use<'a> {
    let lookups = lookups(policy, settings);
    policy.metadata.context_aware_resources.iter().filter(move |kind| {
        let group = split_api_version(&kind.api_version).0;
        let plural = &resource_name(group, &kind.kind);
        lookups.iter().any(|access| access.resource == Resource { group, plural })
    })
}
