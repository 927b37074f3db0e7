//! Finds the items of a long list by their keys, without a walk through the others.

use std::collections::BTreeMap;

use super::{Json, take_value};

/// Where an item is in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    index: usize,
    first_token: usize,
}

/// The places of one list's items. It borrows nothing, so that a [`crate::Memo`] can keep it.
pub(crate) struct Directory {
    places: BTreeMap<String, Vec<Place>>,
    repeated_keys: Vec<String>,
}

impl Directory {
    pub(crate) fn of<'a, K: IntoIterator<Item = &'a str>>(
        list: Json<'a>,
        keys: impl Fn(Json<'a>) -> K,
    ) -> Self {
        let mut places = BTreeMap::<String, Vec<Place>>::new();
        let mut first_token = 1;
        for (index, item) in list.items().enumerate() {
            for key in keys(item) {
                places.entry(key.to_owned()).or_default().push(Place { index, first_token });
            }
            first_token += item.0.len();
        }
        let repeated = places.iter().filter(|(_, places)| places.len() > 1);
        Self { repeated_keys: repeated.map(|(key, _)| key.clone()).collect(), places }
    }

    /// The keys that occur more than once.
    pub(crate) fn repeated_keys(&self) -> impl Iterator<Item = &str> {
        self.repeated_keys.iter().map(String::as_str)
    }

    /// The items of the same list that have one of these keys, in their order and with their indexes.
    pub(crate) fn items<'a, 'k>(
        &self,
        list: Json<'a>,
        keys: impl IntoIterator<Item = &'k str>,
    ) -> Vec<(usize, Json<'a>)> {
        let mut places: Vec<_> = keys.into_iter().filter_map(|key| self.places.get(key)).flatten().collect();
        places.sort_unstable();
        places.dedup();
        let item = |place: &Place| Some((place.index, take_value(&mut list.0.get(place.first_token..)?)?));
        places.into_iter().filter_map(item).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn items_come_once_and_in_their_order() {
        let list = yaml("[[a, b], [], [c], [b], [d]]");
        let directory = Directory::of(list, |item| item.items().map(Json::text));
        let expected = [(0, yaml("[a, b]")), (3, yaml("[b]")), (4, yaml("[d]"))];
        assert_eq!(directory.items(list, ["d", "b", "a", "absent"]), expected);
        assert_eq!(directory.repeated_keys().collect::<Vec<_>>(), ["b"]);
    }
}
