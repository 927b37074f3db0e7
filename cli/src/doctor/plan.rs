//! The install that fits the cluster.

use std::collections::{BTreeMap, BTreeSet};

use tidegate_catalog::Entry;
use tidegate_rules::settings::Form;

use super::needs::{self, Resource};
use super::reference::Reference;
use super::survey::{DEFAULT_SERVER, PullSettings, Served, Server, Survey, Version};
use crate::args::DoctorArgs;

/// The tag under which this release's modules are pushed.
pub(super) const RELEASE_TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
/// The value of the setting `profile` for a cluster that has nothing to do with Gardener.
pub(super) const PLAIN_PROFILE: &str = "kubernetes";

pub(super) struct Plan<'a> {
    pub(super) catalog: &'a [Entry],
    /// The registry that the user named.
    pub(super) registry: Option<&'a str>,
    pub(super) tag: Option<&'a str>,
    /// The resources of its own that each add-on serves here. One that is not installed has none.
    pub(super) add_ons: BTreeMap<&'a str, BTreeSet<Resource<'a>>>,
    pub(super) enabled: Vec<&'a Entry>,
    /// The groups that must be audited in another version than the policies name.
    pub(super) audited_versions: BTreeMap<&'a str, &'a str>,
    /// The PolicyServer of somebody else on which the pack runs today, and stays.
    pub(super) shared_server: Option<&'a Server>,
    pub(super) image: Option<String>,
    pub(super) pull: PullSettings,
}

impl<'a> Plan<'a> {
    pub(super) fn fitting(survey: &'a Survey, catalog: &'a [Entry], args: &'a DoctorArgs) -> Self {
        let served = &survey.served;
        let mut add_ons: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for policy in catalog {
            let own = needs::matched(&policy.metadata.rules).filter(|resource| resource.is_of_an_add_on());
            let resources = add_ons.entry(&*policy.deployment.add_on).or_default();
            resources.extend(own.filter(|&resource| served.has_any_version(resource)));
        }
        let is_useful = |policy: &&Entry| {
            let has_add_on = add_ons.get(&*policy.deployment.add_on).is_some_and(|own| !own.is_empty());
            !policy.deployment.opt_in
                && (has_add_on || stands_alone(policy))
                && needs::matched(&policy.metadata.rules).any(|resource| served.has_any_version(resource))
        };
        let enabled: Vec<_> = catalog.iter().filter(is_useful).collect();

        let own_server = survey.servers_in_use().find(|server| server.is_made_by_our_chart());
        let shared_server = survey.servers_in_use().next().filter(|_| own_server.is_none());
        let mut pull =
            own_server.or(shared_server).map(|server| server.spec.pull.clone()).unwrap_or_default();
        if let (Some(default), None) = (survey.server(DEFAULT_SERVER), shared_server) {
            pull.fill_from(&default.spec.pull);
        }
        Self {
            catalog,
            registry: args.registry.as_deref(),
            tag: args.tag.as_deref(),
            audited_versions: audited_versions(catalog, &enabled, served),
            add_ons,
            enabled,
            shared_server,
            image: server_image(survey, own_server),
            pull,
        }
    }

    pub(super) fn enables(&self, policy: &Entry) -> bool {
        self.enabled.iter().any(|enabled| enabled.name == policy.name)
    }

    /// Whether the chart has a value for the version in which this group is audited.
    pub(super) fn can_choose_version(&self, group: &str) -> bool {
        is_matched_in_every_version(self.catalog, group)
    }
}

/// Whether a policy is of use without its add-on: it matches nothing of it, and has a profile for that case.
pub(super) fn stands_alone(policy: &Entry) -> bool {
    let has_plain_profile = policy.settings.iter().any(|setting| {
        setting.name == "profile"
            && matches!(&setting.form, Form::Choice(options) if options.contains(&PLAIN_PROFILE))
    });
    has_plain_profile && !needs::matched(&policy.metadata.rules).any(Resource::is_of_an_add_on)
}

fn is_matched_in_every_version(catalog: &[Entry], group: &str) -> bool {
    let rules = catalog.iter().flat_map(|policy| &policy.metadata.rules);
    needs::matched(rules.filter(|rule| rule.api_versions == ["*"])).any(|resource| resource.group == group)
}

/// The chart takes one version for a whole group, so that version must serve all that is audited there.
fn audited_versions<'a>(
    catalog: &[Entry],
    enabled: &[&'a Entry],
    served: &'a Served,
) -> BTreeMap<&'a str, &'a str> {
    let audited: Vec<_> = enabled
        .iter()
        .filter(|policy| policy.metadata.background_audit)
        .flat_map(|policy| needs::audited(&policy.metadata.rules))
        .filter(|&(resource, _)| served.has_any_version(resource))
        .collect();
    let replacement = |&(resource, named): &(Resource<'a>, &str)| {
        let of_group = || audited.iter().filter(|(other, _)| other.group == resource.group);
        let serves_all = |version: &&str| of_group().all(|&(other, _)| served.has(other, version));
        let version = served.versions(resource).into_iter().find(serves_all)?;
        (!served.has(resource, named) && is_matched_in_every_version(catalog, resource.group))
            .then_some((resource.group, version))
    };
    audited.iter().filter_map(replacement).collect()
}

/// An image that the cluster already runs, if it suits the controller, or else the one beside the controller's.
fn server_image(survey: &Survey, own_server: Option<&Server>) -> Option<String> {
    let suits = |image: &&String| {
        Version::of_image(image).is_none_or(|version| {
            let is_too_new = |controller| version.is_too_new_for(controller);
            version >= Version::OLDEST_SUPPORTED
                && !survey.workloads.controller_version.is_some_and(is_too_new)
        })
    };
    let beside_the_controller = || {
        let controller = Reference::parse(survey.workloads.controller_image.as_deref()?);
        Some(format!("{}/policy-server:{}", controller.folder, controller.tag?))
    };
    let servers = survey.server(DEFAULT_SERVER).into_iter().chain(own_server);
    servers.map(|server| &server.spec.image).find(suits).cloned().or_else(beside_the_controller)
}
