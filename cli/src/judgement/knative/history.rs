//! The Revisions that the files' Services and Configurations may have made, though no template names them.

use std::collections::HashSet;

use anyhow::Result;

use super::serving::{has_traffic, is_service, makes_revisions};
use crate::objects::{Object, Pairs};

/// Knative numbers the Revisions of a template that has no name, as in `web-00003`.
const GENERATION_DIGITS: usize = 5;

pub(in crate::judgement) struct History<'o> {
    /// The namespace and name of each Service and Configuration.
    makers: HashSet<(&'o str, &'o str)>,
    /// The namespace and name of each Revision that has traffic in `--base`, if there is a base.
    pinned_before: Option<HashSet<(&'o str, String)>>,
}

impl<'o> History<'o> {
    pub(in crate::judgement) fn of(objects: &'o [Object], pairs: Option<&Pairs>) -> Result<Self> {
        let makers = objects.iter().filter(|object| makes_revisions(object));
        Ok(Self {
            makers: makers.map(|maker| (&*maker.id.namespace, &*maker.id.name)).collect(),
            pinned_before: pairs.map(|pairs| pinned_before(objects, pairs)).transpose()?,
        })
    }

    /// Whether a Revision that the asker refers to may be one of them. Its name must begin with its maker's.
    /// A name that was written by hand is also expected to appear in `--base`, where there is one.
    pub(in crate::judgement) fn may_hold(&self, name: &str, asker: &Object) -> bool {
        let namespace = &*asker.id.namespace;
        let may_be_earlier =
            self.pinned_before.as_ref().is_none_or(|pinned| pinned.contains(&(namespace, name.to_owned())));
        let splits = name.match_indices('-').filter_map(|(at, _)| name.get(..at).zip(name.get(at + 1..)));
        splits
            .filter(|(maker, _)| !is_service(asker) || *maker == asker.id.name)
            .filter(|(maker, _)| self.makers.contains(&(namespace, maker)))
            .any(|(_, suffix)| may_be_earlier || is_generation(suffix))
    }
}

fn is_generation(suffix: &str) -> bool {
    suffix.len() >= GENERATION_DIGITS && suffix.bytes().all(|byte| byte.is_ascii_digit())
}

fn pinned_before<'o>(objects: &'o [Object], pairs: &Pairs) -> Result<HashSet<(&'o str, String)>> {
    let mut pinned = HashSet::new();
    for new in objects.iter().filter(|object| has_traffic(object)) {
        let Some(old) = pairs.old_of(new) else { continue };
        let document = old.parse()?;
        let names =
            document.root().at("spec.traffic").items().map(|target| target.get("revisionName").text());
        pinned.extend(names.map(|name| (&*new.id.namespace, name.to_owned())));
    }
    Ok(pinned)
}
