//! A [`Cluster`] whose objects are the other manifests.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tidegate_rules::cluster::{Access, Index, Listing, Resource, Unanswered};
use tidegate_rules::{Cluster, Document, Json};

use super::policies::Active;
use crate::input::{Object, folder_of, placeholder};

const NAMESPACE: Resource = Resource { api_version: "v1", kind: "Namespace", fields: &[] };

/// An API version, a kind, a namespace and a name.
type Key<'a> = [&'a str; 4];
/// A namespace and a name.
type Name = (String, String);

/// Where to look among objects of one name, nearest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach<'a> {
    File(&'a Path),
    Folder(&'a Path),
    Anywhere,
}

impl<'a> Reach<'a> {
    fn around(object: &'a Object) -> [Self; 3] {
        [Self::File(&object.source.path), Self::Folder(folder_of(&object.source.path)), Self::Anywhere]
    }
}

/// The first object of a name within some reach, and one that contradicts it.
struct Candidates {
    first: usize,
    other: Option<usize>,
}

/// One layer of objects. The trait lets layers that live for different spans be searched in one list.
pub(super) trait Store: Sync {
    fn find(&self, key: Key, asker: &Object) -> Result<Option<Json<'_>>, Unanswered>;
    /// The objects that may belong in a listing.
    fn names(&self, listing: &Listing) -> Vec<Name>;
}

/// The objects that some policy may look up, parsed when it first does.
pub(super) struct Indexed<'o> {
    objects: Vec<(&'o Object, OnceLock<Option<Document<'o>>>)>,
    by_name: HashMap<(Key<'o>, Reach<'o>), Candidates>,
    by_key: Mutex<HashMap<[&'static str; 3], Arc<KeyIndex>>>,
}

/// Names, by namespace and by a key of an [`Index`].
type KeyIndex = HashMap<(String, String), BTreeSet<Name>>;

impl<'o> Indexed<'o> {
    pub(super) fn of(objects: &'o [Object], policies: &[Active]) -> Self {
        let read_kinds = policies.iter().flat_map(|active| &active.entry.metadata.context_aware_resources);
        let kinds: BTreeSet<_> = read_kinds
            .map(|kind| (&*kind.api_version, &*kind.kind))
            .chain([(NAMESPACE.api_version, NAMESPACE.kind)])
            .collect();
        let objects: Vec<_> = objects
            .iter()
            .filter(|object| kinds.contains(&(&*object.api_version, &*object.id.kind)))
            .collect();
        let mut by_name = HashMap::new();
        for (index, &object) in objects.iter().enumerate() {
            let key = [&object.api_version, &object.id.kind, &object.id.namespace, &object.id.name]
                .map(String::as_str);
            for reach in Reach::around(object) {
                let Candidates { first, other } =
                    by_name.entry((key, reach)).or_insert(Candidates { first: index, other: None });
                if other.is_none() && objects.get(*first).is_some_and(|first| !first.is_same_as(object)) {
                    *other = Some(index);
                }
            }
        }
        Self {
            objects: objects.into_iter().map(|object| (object, OnceLock::new())).collect(),
            by_name,
            by_key: Mutex::default(),
        }
    }

    fn of_kind(&self, resource: &Resource) -> impl Iterator<Item = &'o Object> {
        let objects = self.objects.iter().map(|(object, _)| *object);
        objects.filter(|object| object.api_version == resource.api_version && object.id.kind == resource.kind)
    }

    fn key_index(&self, resource: &'static Resource, index: &'static Index) -> Arc<KeyIndex> {
        let build = || {
            let mut names = KeyIndex::new();
            for object in self.of_kind(resource) {
                for key in object.parse().map(|document| (index.keys)(document.root())).unwrap_or_default() {
                    names.entry((object.id.namespace.clone(), key)).or_default().insert(name_of(object));
                }
            }
            Arc::new(names)
        };
        let mut indexes = self.by_key.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(indexes.entry([resource.api_version, resource.kind, index.name]).or_insert_with(build))
    }
}

fn name_of(object: &Object) -> Name {
    (object.id.namespace.clone(), object.id.name.clone())
}

impl Store for Indexed<'_> {
    fn find(&self, key: Key, asker: &Object) -> Result<Option<Json<'_>>, Unanswered> {
        let by_name: &HashMap<(Key, Reach), Candidates> = &self.by_name;
        let Some(candidates) = Reach::around(asker).into_iter().find_map(|reach| by_name.get(&(key, reach)))
        else {
            return Ok(None);
        };
        let Some((object, document)) = self.objects.get(candidates.first) else { return Ok(None) };
        if let Some((other, _)) = candidates.other.and_then(|other| self.objects.get(other)) {
            return Err(Unanswered::NotChecked(format!(
                "`{}` is ambiguous, with different definitions at {} and {}",
                object.id.name,
                object.origin(),
                other.origin()
            )));
        }
        Ok(document.get_or_init(|| object.parse().ok()).as_ref().map(Document::root))
    }

    fn names(&self, listing: &Listing) -> Vec<Name> {
        if let Listing { resource, namespace: Some(namespace), having: Some((index, wanted)) } = *listing {
            let index = self.key_index(resource, index);
            return wanted
                .iter()
                .filter_map(|key| index.get(&(namespace.to_owned(), key.clone())))
                .flatten()
                .cloned()
                .collect();
        }
        let is_in_namespace =
            |object: &&Object| listing.namespace.is_none_or(|namespace| object.id.namespace == namespace);
        self.of_kind(listing.resource).filter(is_in_namespace).map(name_of).collect()
    }
}

/// The cluster as one object sees it. An earlier store hides a later one.
pub(super) struct Files<'a> {
    pub(super) stores: &'a [&'a dyn Store],
    pub(super) asker: &'a Object,
}

impl Files<'_> {
    pub(super) fn namespace(&self, name: &str) -> Option<Json<'_>> {
        self.get(&NAMESPACE, "", name).ok().flatten()
    }
}

impl Cluster for Files<'_> {
    fn get(
        &self,
        resource: &'static Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let key = [resource.api_version, resource.kind, namespace, name];
        let found =
            self.stores.iter().find_map(|store| store.find(key, self.asker).transpose()).transpose()?;
        match found {
            Some(object) if resource.fields.iter().any(|mask| holds_placeholder(object, mask)) => {
                Err(Unanswered::NotChecked(format!("`{name}` holds a value that is filled in later")))
            }
            found => Ok(found),
        }
    }

    fn list(&self, listing: &Listing) -> Result<Vec<Json<'_>>, Unanswered> {
        let names: BTreeSet<_> = self.stores.iter().flat_map(|store| store.names(listing)).collect();
        let objects = names
            .iter()
            .filter_map(|(namespace, name)| self.get(listing.resource, namespace, name).transpose());
        objects.filter(|object| object.as_ref().map_or(true, |object| listing.keeps(*object))).collect()
    }

    fn can_i(&self, _: &Access) -> Result<bool, Unanswered> {
        Err(Unanswered::NotChecked("files cannot say what a user may do".to_owned()))
    }
}

/// Whether the fields that a mask keeps hold a placeholder.
fn holds_placeholder(value: Json, mask: &str) -> bool {
    let (field, below) = mask.split_once('.').unwrap_or((mask, ""));
    if value.is_list() {
        value.items().any(|item| holds_placeholder(item, mask))
    } else if value.is_object() && !field.is_empty() {
        holds_placeholder(value.get(field), below)
    } else {
        placeholder::is_below(value)
    }
}
