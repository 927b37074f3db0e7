//! A [`Cluster`] whose objects are the other manifests.

use std::cell::RefCell;
use std::collections::BTreeSet;

use tidegate_rules::cluster::{Access, Coverage, Listing, Resource, Unanswered};
use tidegate_rules::{Cluster, Json};

use super::policies::NAMESPACE;
use super::store::Name;
use super::surroundings::Surroundings;
use crate::objects::Object;
use crate::objects::placeholder::holds_placeholder_within;

/// The cluster as one object sees it.
pub(super) struct OfflineCluster<'a> {
    pub(super) surroundings: &'a Surroundings<'a>,
    asker: &'a Object,
    kinds_in_doubt: RefCell<Vec<&'static Resource>>,
    /// The kinds of which an object was asked for that the files hold under a twin kind.
    mistaken_kinds: RefCell<Vec<&'static Resource>>,
}

impl<'a> OfflineCluster<'a> {
    pub(super) fn new(surroundings: &'a Surroundings<'a>, asker: &'a Object) -> Self {
        Self { surroundings, asker, kinds_in_doubt: RefCell::default(), mistaken_kinds: RefCell::default() }
    }

    /// The kinds of which a policy has asked, since the last call, what an absence means.
    pub(super) fn take_kinds_in_doubt(&self) -> Vec<&'static Resource> {
        self.kinds_in_doubt.take()
    }

    pub(super) fn namespace(&self, name: &str) -> Option<Json<'_>> {
        self.get(&NAMESPACE, "", name).ok().flatten()
    }
}

impl Cluster for OfflineCluster<'_> {
    fn get(
        &self,
        resource: &'static Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let found = self
            .surroundings
            .stores
            .iter()
            .find_map(|store| store.find(resource, namespace, name, self.asker).transpose())
            .transpose()?;
        if found.is_none() && self.surroundings.hold_twin(resource, name, self.asker) {
            remember(&self.mistaken_kinds, resource);
        }
        match found {
            Some(object) if resource.fields.iter().any(|mask| reads_placeholder(object, mask)) => {
                Err(Unanswered::NotChecked(format!("`{name}` holds a value that is filled in later")))
            }
            found => Ok(found),
        }
    }

    fn list(&self, listing: &Listing) -> Result<Vec<Json<'_>>, Unanswered> {
        let names: BTreeSet<_> =
            self.surroundings.stores.iter().flat_map(|store| store.names(listing)).collect();
        let objects = names
            .iter()
            .filter_map(|Name { namespace, name }| self.get(listing.resource, namespace, name).transpose());
        objects.filter(|object| object.as_ref().map_or(true, |object| listing.keeps(*object))).collect()
    }

    /// A lookup in files costs next to nothing.
    fn max_lookups(&self) -> usize {
        usize::MAX
    }

    fn can_i(&self, _: &Access) -> Result<bool, Unanswered> {
        Err(Unanswered::NotChecked("files cannot say what a user may do".to_owned()))
    }

    fn coverage(&self, resource: &'static Resource) -> Coverage {
        remember(&self.kinds_in_doubt, resource);
        match self.surroundings.coverage(resource, self.asker) {
            Coverage::Elsewhere if self.mistaken_kinds.borrow().contains(&resource) => Coverage::Partial,
            coverage => coverage,
        }
    }

    fn may_exist_unseen(&self, resource: &'static Resource, name: &str) -> bool {
        remember(&self.kinds_in_doubt, resource);
        self.surroundings.may_exist_unseen(resource, name, self.asker)
    }
}

fn remember(kinds: &RefCell<Vec<&'static Resource>>, resource: &'static Resource) {
    let mut kinds = kinds.borrow_mut();
    if !kinds.contains(&resource) {
        kinds.push(resource);
    }
}

/// Whether a lookup with this field mask would read a placeholder. A mask passes through lists.
fn reads_placeholder(value: Json, mask: &str) -> bool {
    let (field, below) = mask.split_once('.').unwrap_or((mask, ""));
    if value.is_list() {
        value.items().any(|item| reads_placeholder(item, mask))
    } else if value.is_object() && !field.is_empty() {
        reads_placeholder(value.get(field), below)
    } else {
        holds_placeholder_within(value)
    }
}
