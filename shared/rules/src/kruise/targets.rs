//! The namespaces that get a copy.

use std::collections::BTreeSet;

use super::{TARGET_NAME, TARGET_SELECTOR};
use crate::json::Shape::{self, Bool, List, Object, Text};
use crate::kube::{Selector, names};
use crate::{Findings, Json, Path};

const AT: Path = Path::new("spec.targets");
const ALL: Path = Path::new("spec.targets.allNamespaces");
const SELECTOR: Path = Path::new("spec.targets.namespaceLabelSelector");
const EXCLUDED: Path = Path::new("spec.targets.excludedNamespaces");
pub(super) const INCLUDED: Path = Path::new("spec.targets.includedNamespaces");

const NAMES: Shape = Object(&[("list", List(&Object(&[("name", Text)])))]);
pub(super) const SHAPE: Shape = Object(&[
    ("allNamespaces", Bool),
    ("includedNamespaces", NAMES),
    ("excludedNamespaces", NAMES),
    ("namespaceLabelSelector", Selector::SHAPE),
]);

#[derive(Debug, PartialEq)]
pub(super) struct Targets<'a> {
    all: bool,
    included: Vec<&'a str>,
    excluded: Vec<&'a str>,
    selector: Selector<'a>,
}

impl<'a> Targets<'a> {
    pub(super) fn read(targets: Json<'a>) -> Self {
        let names =
            |field| targets.get(field).get("list").items().map(|item| item.get("name").text()).collect();
        Self {
            all: targets.get("allNamespaces").is_true(),
            included: names("includedNamespaces"),
            excluded: names("excludedNamespaces"),
            selector: Selector::read(targets.get("namespaceLabelSelector")),
        }
    }

    pub(super) fn check(&self, findings: &mut Findings) {
        for (list, at) in [(&self.included, INCLUDED), (&self.excluded, EXCLUDED)] {
            for (index, name) in list.iter().enumerate().filter(|(_, name)| !names::is_dns_label(name)) {
                findings
                    .invalid(
                        &TARGET_NAME,
                        &at.field("list").index(index).field("name"),
                        format_args!("`{name}` cannot be a namespace's name"),
                    )
                    .help(names::DNS_LABEL_HELP);
            }
        }
        if !self.excluded.is_empty() {
            for name in set(&self.included).intersection(&set(&self.excluded)) {
                findings
                    .duplicate(&TARGET_NAME, &AT, format_args!("`{name}` is both included and excluded"))
                    .help("take it out of one of the lists");
            }
        }
        self.selector.check(&TARGET_SELECTOR, &SELECTOR, findings);
    }

    /// The fields that reach namespaces which are not named, and may not exist yet.
    pub(super) fn wide_fields(&self) -> Vec<Path<'static>> {
        [self.all.then_some(ALL), (!self.selector.is_empty()).then_some(SELECTOR)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The included names, less those to which `old` already sent a copy by name.
    pub(super) fn included_beyond(&self, old: Option<&Self>) -> Vec<&'a str> {
        let (included, excluded) =
            old.map(|old| (set(&old.included), set(&old.excluded))).unwrap_or_default();
        set(&self.included)
            .into_iter()
            .filter(|name| !included.contains(name) || excluded.contains(name))
            .collect()
    }
}

fn set<'a>(names: &[&'a str]) -> BTreeSet<&'a str> {
    let mut set = BTreeSet::new();
    set.extend(names);
    set
}
