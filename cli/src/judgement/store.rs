//! The objects that lookups can find, indexed by name and by the keys that policies list them by.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;
use tidegate_rules::cluster::{Index, Listing, Resource, Unanswered};
use tidegate_rules::kube::split_api_version;
use tidegate_rules::{Document, Json};

use super::policies::Policies;
use super::{knative, versions};
use crate::common::paths::folder_of;
use crate::objects::Object;

/// The objects that a cluster would hold after some manifests were applied, as far as policies read them.
pub(super) struct Holdings<'o> {
    written: Vec<Cow<'o, Object>>,
    /// What operators would make of the manifests.
    derived: Vec<Object>,
}

impl<'o> Holdings<'o> {
    pub(super) fn of(objects: &'o [Object], policies: &Policies) -> Result<Self> {
        let kinds = policies.kinds_looked_up();
        let looked_up = objects.iter().filter(|object| kinds.contains(&(&object.id.group, &object.id.kind)));
        Ok(Self {
            written: looked_up.map(versions::spelled_out).collect::<Result<_>>()?,
            derived: knative::config_maps(objects)?,
        })
    }

    /// A store of the written objects, and one of the derived objects.
    pub(super) fn indexed(&self) -> [Indexed<'_>; 2] {
        [Indexed::of(self.written.iter().map(AsRef::as_ref)), Indexed::of(self.derived.iter())]
    }
}

/// One layer of objects. The trait lets layers that live for different spans be searched in one list.
pub(super) trait Store: Sync {
    /// The object of this name that is nearest to the one that asks.
    fn find(
        &self,
        resource: &Resource,
        namespace: &str,
        name: &str,
        asker: &Object,
    ) -> Result<Option<Json<'_>>, Unanswered>;

    /// The objects that may belong in a listing.
    fn names(&self, listing: &Listing) -> Vec<Name>;
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub(super) namespace: String,
    pub(super) name: String,
}

impl Name {
    fn of(object: &Object) -> Self {
        Self { namespace: object.id.namespace.clone(), name: object.id.name.clone() }
    }
}

/// One attempt to find an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Search<'a> {
    group: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    /// `None` takes any version.
    api_version: Option<&'a str>,
    within: Reach<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach<'a> {
    File(&'a Path),
    Folder(&'a Path),
    Anywhere,
}

impl<'a> Search<'a> {
    /// The searches from a file, best first. Another folder is often another environment, so an object
    /// in the same folder wins whatever its version. After that the exact version does.
    fn from_file(
        file: &'a Path,
        api_version: &'a str,
        kind: &'a str,
        namespace: &'a str,
        name: &'a str,
    ) -> [Self; 6] {
        let (group, _) = split_api_version(api_version);
        let (same_file, same_folder) = (Reach::File(file), Reach::Folder(folder_of(file)));
        [
            (Some(api_version), same_file),
            (Some(api_version), same_folder),
            (None, same_file),
            (None, same_folder),
            (Some(api_version), Reach::Anywhere),
            (None, Reach::Anywhere),
        ]
        .map(|(api_version, within)| Self { group, kind, namespace, name, api_version, within })
    }
}

/// What a search finds, as indexes into [`Indexed::objects`].
struct Matches {
    first: usize,
    /// A later object that says something else, which makes the search ambiguous.
    contradicting: Option<usize>,
}

/// An object, parsed when a lookup first finds it.
struct Stored<'o> {
    object: &'o Object,
    document: OnceLock<Option<Document<'o>>>,
}

/// The names of objects, by their namespace and by each key that an [`Index`] gives them.
type NamesByKey = HashMap<(String, String), BTreeSet<Name>>;

pub(super) struct Indexed<'o> {
    objects: Vec<Stored<'o>>,
    by_search: HashMap<Search<'o>, Matches>,
    /// By the API version, the kind and the name of the [`Index`]. Each is built when it is first used.
    by_key: Mutex<HashMap<[&'static str; 3], Arc<NamesByKey>>>,
}

impl<'o> Indexed<'o> {
    fn of(objects: impl Iterator<Item = &'o Object>) -> Self {
        let objects: Vec<_> = objects.map(|object| Stored { object, document: OnceLock::new() }).collect();
        let mut by_search = HashMap::new();
        for (index, &Stored { object, .. }) in objects.iter().enumerate() {
            let Object { id, api_version, source, .. } = object;
            for search in Search::from_file(&source.path, api_version, &id.kind, &id.namespace, &id.name) {
                let Matches { first, contradicting } =
                    by_search.entry(search).or_insert(Matches { first: index, contradicting: None });
                if contradicting.is_none()
                    && objects.get(*first).is_some_and(|first| !first.object.is_same_as(object))
                {
                    *contradicting = Some(index);
                }
            }
        }
        Self { objects, by_search, by_key: Mutex::default() }
    }

    fn of_kind(&self, resource: &Resource) -> impl Iterator<Item = &'o Object> {
        let (group, _) = split_api_version(resource.api_version);
        let objects = self.objects.iter().map(|stored| stored.object);
        objects.filter(move |object| object.id.group == group && object.id.kind == resource.kind)
    }

    fn names_by_key(&self, resource: &'static Resource, index: &'static Index) -> Arc<NamesByKey> {
        let build = || {
            let mut names = NamesByKey::new();
            for object in self.of_kind(resource) {
                for key in object.parse().map(|document| (index.keys)(document.root())).unwrap_or_default() {
                    names.entry((object.id.namespace.clone(), key)).or_default().insert(Name::of(object));
                }
            }
            Arc::new(names)
        };
        let mut indexes = self.by_key.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(indexes.entry([resource.api_version, resource.kind, index.name]).or_insert_with(build))
    }
}

impl Store for Indexed<'_> {
    fn find(
        &self,
        resource: &Resource,
        namespace: &str,
        name: &str,
        asker: &Object,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let searches =
            Search::from_file(&asker.source.path, resource.api_version, resource.kind, namespace, name);
        // The annotation shortens the keys' lifetime to that of the arguments.
        let by_search: &HashMap<Search, Matches> = &self.by_search;
        let Some(matches) = searches.iter().find_map(|search| by_search.get(search)) else { return Ok(None) };
        let Some(Stored { object, document }) = self.objects.get(matches.first) else { return Ok(None) };
        if let Some(other) = matches.contradicting.and_then(|other| self.objects.get(other)) {
            return Err(Unanswered::NotChecked(format!(
                "`{name}` is ambiguous, with different definitions at {} and {}",
                object.origin(),
                other.object.origin()
            )));
        }
        if versions::needs_conversion(&object.api_version, resource) {
            return Err(Unanswered::NotChecked(format!(
                "`{name}` is written in {}, and only a cluster can convert it to {}",
                object.api_version, resource.api_version
            )));
        }
        Ok(document.get_or_init(|| object.parse().ok()).as_ref().map(Document::root))
    }

    fn names(&self, listing: &Listing) -> Vec<Name> {
        if let Listing { resource, namespace: Some(namespace), having: Some((index, wanted)) } = *listing {
            let names = self.names_by_key(resource, index);
            let with_a_wanted_key =
                wanted.iter().filter_map(|key| names.get(&(namespace.to_owned(), key.clone())));
            return with_a_wanted_key.flatten().cloned().collect();
        }
        let is_in_namespace =
            |object: &&Object| listing.namespace.is_none_or(|namespace| object.id.namespace == namespace);
        self.of_kind(listing.resource).filter(is_in_namespace).map(Name::of).collect()
    }
}
