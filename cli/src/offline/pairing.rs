//! Finds the old object of which each new one is an update.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::input::base::with_paths;
use crate::input::{Identity, Object, folder_of};
use crate::report::{Notice, NoticeKind};

type Placed<'o> = (PathBuf, &'o Object);
type NewAndOld<'o> = (Vec<Placed<'o>>, Vec<Placed<'o>>);

/// The old object of each new one, which is known by its address.
pub(super) struct Pairs<'o>(HashMap<usize, &'o Object>);

impl<'o> Pairs<'o> {
    pub(super) fn old_of(&self, new: &Object) -> Option<&'o Object> {
        self.0.get(&address(new)).copied()
    }
}

fn address(object: &Object) -> usize {
    std::ptr::from_ref(object).addr()
}

/// Pairs by group, kind, namespace and name. Where several share those, it pairs within each file,
/// then within each folder, and then whatever is left, as long as there is no choice to make.
pub(super) fn pair<'o>(
    new: impl Iterator<Item = &'o Object>,
    old: Vec<Placed<'o>>,
    notices: &mut Vec<Notice>,
) -> Pairs<'o> {
    let mut pairs = Pairs(HashMap::new());
    let mut unpaired = (with_paths(new.filter(|object| !object.id.name.is_empty())), old);
    let places: [fn(&Path) -> &Path; 3] = [|file| file, folder_of, |_| Path::new("")];
    for place in places {
        let mut groups: BTreeMap<(&Identity, PathBuf), NewAndOld> = BTreeMap::new();
        let key = |(file, object): &Placed<'o>| (&object.id, place(file).to_owned());
        unpaired.0.drain(..).for_each(|placed| groups.entry(key(&placed)).or_default().0.push(placed));
        unpaired.1.drain(..).for_each(|placed| groups.entry(key(&placed)).or_default().1.push(placed));
        for (new, old) in groups.into_values() {
            let Some(((_, first_new), (_, first_old))) = new.first().zip(old.first()) else {
                unpaired.0.extend(new);
                unpaired.1.extend(old);
                continue;
            };
            if let Some(((one, _), (other, _))) = contradiction(&old).or_else(|| contradiction(&new)) {
                let message = format!(
                    "cannot tell what {} is an update of: the pairing is ambiguous, with different definitions in {} and {}; check each environment on its own",
                    first_new.id,
                    one.display(),
                    other.display()
                );
                notices.push(Notice::at(NoticeKind::Failure, first_new, message));
            } else {
                pairs.0.extend(new.iter().map(|(_, object)| (address(object), *first_old)));
            }
        }
    }
    pairs
}

fn contradiction<'p, 'o>(objects: &'p [Placed<'o>]) -> Option<(&'p Placed<'o>, &'p Placed<'o>)> {
    let (first, rest) = objects.split_first()?;
    Some((first, rest.iter().find(|(_, other)| !other.is_same_as(first.1))?))
}
