//! Finds the old object of which each new one is an update.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::object::{Identity, Object};
use crate::common::paths::{canonical, folder_of};
use crate::common::{Notice, NoticeKind};

/// An object that has no partner yet.
#[derive(Clone)]
pub(super) struct Candidate<'o> {
    /// The canonical path that its file has today.
    pub(super) file: PathBuf,
    pub(super) object: &'o Object,
}

#[derive(Default)]
struct Candidates<'o> {
    new: Vec<Candidate<'o>>,
    old: Vec<Candidate<'o>>,
}

/// The old object of each new one.
#[derive(Default)]
pub(crate) struct Pairs<'o> {
    old_by_address: HashMap<usize, &'o Object>,
    /// What the group's own files held, and what files that are gone did.
    pub(super) held_before: HashSet<&'o Identity>,
}

impl<'o> Pairs<'o> {
    pub(crate) fn old_of(&self, new: &Object) -> Option<&'o Object> {
        self.old_by_address.get(&new.address()).copied()
    }

    pub(crate) fn held_before(&self, id: &Identity) -> bool {
        self.held_before.contains(id)
    }

    /// Pairs the objects whose file held the very same text. That needs no name, and leaves no doubt.
    fn take_identical(&mut self, Candidates { new, old }: &mut Candidates<'o>) {
        let key = |candidate: &Candidate<'o>| (candidate.file.clone(), candidate.object.json.get());
        let olds: HashMap<_, _> = old.iter().map(|old| (key(old), old.object)).collect();
        let mut taken = HashSet::new();
        new.retain(|new| {
            let Some(same) = olds.get(&key(new)) else { return !new.object.id.name.is_empty() };
            self.old_by_address.insert(new.object.address(), same);
            taken.insert(key(new));
            false
        });
        old.retain(|old| !taken.contains(&key(old)));
    }
}

/// Pairs by group, kind, namespace and name. Where several share those, it pairs within each file,
/// then within each folder, and then whatever is left, as long as there is no choice to make.
pub(super) fn pair<'o>(
    new: impl Iterator<Item = &'o Object>,
    old: Vec<Candidate<'o>>,
    notices: &mut Vec<Notice>,
) -> Pairs<'o> {
    let mut pairs = Pairs::default();
    let mut unpaired = Candidates { new: as_candidates(new), old };
    pairs.take_identical(&mut unpaired);
    let widening_scopes: [fn(&Path) -> &Path; 3] = [|file| file, folder_of, |_| Path::new("")];
    for scope_of in widening_scopes {
        let mut namesakes: BTreeMap<(&Identity, PathBuf), Candidates> = BTreeMap::new();
        let key = |candidate: &Candidate<'o>| (&candidate.object.id, scope_of(&candidate.file).to_owned());
        unpaired.new.drain(..).for_each(|new| namesakes.entry(key(&new)).or_default().new.push(new));
        unpaired.old.drain(..).for_each(|old| namesakes.entry(key(&old)).or_default().old.push(old));
        for Candidates { new, old } in namesakes.into_values() {
            let Some((first_new, first_old)) = new.first().zip(old.first()) else {
                unpaired.new.extend(new);
                unpaired.old.extend(old);
                continue;
            };
            if let Some([one, other]) = files_that_differ(&old).or_else(|| files_that_differ(&new)) {
                let message = format!(
                    "cannot tell what {} is an update of: the pairing is ambiguous, with different definitions in {} and {}; check each environment on its own",
                    first_new.object.id,
                    one.display(),
                    other.display()
                );
                notices.push(first_new.object.notice(NoticeKind::Failure, &message));
            } else {
                pairs.old_by_address.extend(new.iter().map(|new| (new.object.address(), first_old.object)));
            }
        }
    }
    pairs
}

fn as_candidates<'o>(objects: impl Iterator<Item = &'o Object>) -> Vec<Candidate<'o>> {
    // One file may hold thousands of objects, and resolving its path asks the disk.
    let mut resolved = HashMap::new();
    let candidate = |object: &'o Object| {
        let file = resolved.entry(&object.source.path).or_insert_with(|| canonical(&object.source.path));
        Candidate { file: file.clone(), object }
    };
    objects.map(candidate).collect()
}

/// The files of two candidates that define their object differently, if there are such.
fn files_that_differ<'c>(candidates: &'c [Candidate]) -> Option<[&'c Path; 2]> {
    let (first, rest) = candidates.split_first()?;
    let other = rest.iter().find(|other| !other.object.is_same_as(first.object))?;
    Some([&first.file, &other.file])
}
