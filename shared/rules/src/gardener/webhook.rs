//! The one model of a webhook, and which rows of a table it hits.

use super::MALFORMED_SELECTOR;
use super::profile::{Model, Place};
use super::table::{ResourceScope, Rows};
use crate::json::Shape::{self, Bool, Int32, List, Map, Object, Text};
use crate::kube::Selector;
use crate::{Findings, Json, Path};

const RULE_LISTS: [&str; 4] = ["apiGroups", "apiVersions", "operations", "resources"];

pub(super) const SHAPE: Shape = Object(&[
    ("name", Text),
    ("failurePolicy", Text),
    ("timeoutSeconds", Int32),
    ("namespaceSelector", Selector::SHAPE),
    ("objectSelector", Selector::SHAPE),
    ("rules", List(&RULE)),
    ("allowInsideAdmissionControllerNamespace", Bool),
    ("timeoutEvalSeconds", Int32),
    ("policies", Map(&Object(&[("timeoutEvalSeconds", Int32)]))),
]);

const RULE: Shape = Object(&[
    ("apiGroups", Shape::TEXTS),
    ("apiVersions", Shape::TEXTS),
    ("operations", Shape::TEXTS),
    ("resources", Shape::TEXTS),
    ("scope", Text),
]);

/// Where a webhook is written, which decides its defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect<'a> {
    V1,
    V1beta1,
    /// The `spec` of a Kubewarden policy, whose controller runs in this namespace.
    Kubewarden(&'a str),
}

/// The five fields that count, after their defaults.
#[derive(Clone, Debug)]
pub(super) struct Webhook<'a> {
    pub(super) name: &'a str,
    pub(super) rules: Json<'a>,
    pub(super) namespace_selector: Selector<'a>,
    pub(super) object_selector: Selector<'a>,
    pub(super) failure_policy: &'a str,
    pub(super) timeout: i64,
    /// The least timeout that Kubewarden accepts for it.
    pub(super) evaluation_time: i64,
    /// Whether Kubewarden's controller drops written `matchLabels` from the namespace selector.
    pub(super) loses_match_labels: bool,
}

/// Rows that a webhook's rules reach, at a place that its selectors select.
pub(super) struct Hit<'m> {
    pub(super) resources: Vec<&'static str>,
    pub(super) place: Place<'m>,
}

impl<'a> Webhook<'a> {
    pub(super) fn read(name: &'a str, json: Json<'a>, dialect: Dialect<'a>) -> Self {
        let (failure_policy, timeout) =
            if dialect == Dialect::V1beta1 { ("Ignore", 30) } else { ("Fail", 10) };
        let mut webhook = Self {
            name,
            rules: json.get("rules"),
            namespace_selector: Selector::read(json.get("namespaceSelector")),
            object_selector: Selector::read(json.get("objectSelector")),
            failure_policy: json.get("failurePolicy").as_text().unwrap_or(failure_policy),
            timeout: json.get("timeoutSeconds").int().unwrap_or(timeout),
            evaluation_time: 0,
            loses_match_labels: false,
        };
        if let Dialect::Kubewarden(own_namespace) = dialect {
            let policies =
                std::iter::once(json).chain(json.get("policies").members().map(|(_, member)| member));
            webhook.evaluation_time = policies
                .filter_map(|policy| policy.get("timeoutEvalSeconds").int())
                .fold(0, i64::saturating_add);
            let generated = Selector::generated_for(json, own_namespace);
            webhook.loses_match_labels =
                webhook.namespace_selector.has_match_labels() && !generated.has_match_labels();
            webhook.namespace_selector = generated;
        }
        webhook
    }

    pub(super) fn fails_closed(&self) -> bool {
        self.failure_policy != "Ignore"
    }

    /// Each malformed selector's field, with its first fault.
    pub(super) fn malformed_selectors(&self) -> impl Iterator<Item = (&'static str, String)> {
        let selectors =
            [("namespaceSelector", &self.namespace_selector), ("objectSelector", &self.object_selector)];
        selectors.into_iter().filter_map(|(field, selector)| {
            let mut faults = Findings::keeping(1);
            selector.check(&MALFORMED_SELECTOR, &Path::ROOT, &mut faults);
            faults.kept().first().map(|fault| (field, format!("{}: {}", fault.path, fault.message)))
        })
    }

    /// Bytes that are equal for two webhooks whose name and five fields are.
    pub(super) fn identity(&self) -> Vec<u8> {
        let head =
            (self.name, self.failure_policy, self.timeout, &self.namespace_selector, &self.object_selector);
        let mut identity = serde_json::to_vec(&head).unwrap_or_default();
        for rule in self.rules.items() {
            let lists = RULE_LISTS.map(|list| rule.get(list).items().map(Json::text).collect::<Vec<_>>());
            identity.extend(serde_json::to_vec(&(lists, scope_of(rule))).unwrap_or_default());
        }
        identity
    }

    /// The rows of a table that it hits, in table order.
    pub(super) fn hits<'m>(&self, table: &'static [Rows], model: &'m Model) -> Vec<Hit<'m>> {
        let mut hits = Vec::new();
        for (rows, reached) in table.iter().zip(self.reach(table)).filter(|(_, reached)| *reached != 0) {
            let resources = || {
                (0..)
                    .zip(rows.resources)
                    .filter(|(bit, _)| reached >> bit & 1 == 1)
                    .map(|(_, name)| *name)
                    .collect()
            };
            let selected = model.places(rows).filter(|place| {
                place.namespace.is_none_or(|labels| labels.is_selected_by(&self.namespace_selector))
                    && place.object.is_none_or(|labels| labels.is_selected_by(&self.object_selector))
            });
            hits.extend(selected.map(|place| Hit { resources: resources(), place }));
        }
        hits
    }

    /// For each entry of the table, a bit for each of its resources that some rule names.
    fn reach(&self, table: &[Rows]) -> Vec<u16> {
        let mut reach = vec![0; if self.rules.is_empty() { 0 } else { table.len() }];
        for rule in self.rules.items() {
            let [groups, versions, operations, resources] = RULE_LISTS.map(|list| rule.get(list));
            // A webhook on deletions or connections does not keep a cluster from starting.
            if !lists_any(operations, &["CREATE", "UPDATE"]) {
                continue;
            }
            let scope = scope_of(rule);
            let mut patterns: Vec<_> = resources.items().map(Json::text).collect();
            patterns.sort_unstable();
            patterns.dedup();
            for (rows, reached) in table.iter().zip(&mut reach) {
                let is_in_scope = matches!(
                    (scope, rows.scope),
                    ("*", _)
                        | ("Cluster", ResourceScope::Cluster)
                        | ("Namespaced", ResourceScope::Namespaced)
                );
                if is_in_scope && lists_any(groups, &[rows.group]) && lists_any(versions, rows.versions) {
                    for (bit, resource) in (0..).zip(rows.resources) {
                        *reached |= u16::from(names_resource(&patterns, resource)) << bit;
                    }
                }
            }
        }
        reach
    }
}

fn scope_of(rule: Json<'_>) -> &str {
    rule.get("scope").as_text().unwrap_or("*")
}

fn lists_any(list: Json, wanted: &[&str]) -> bool {
    list.items().map(Json::text).any(|entry| entry == "*" || wanted.contains(&entry))
}

/// Each half of a pattern must be `*` or the resource's own. So `*` reaches no subresource, and
/// `pods/*` reaches `pods` too.
fn names_resource(patterns: &[&str], resource: &str) -> bool {
    let (name, subresource) = halves(resource);
    patterns.iter().filter(|pattern| pattern.starts_with('*') || pattern.starts_with(name)).any(|pattern| {
        let (first, second) = halves(pattern);
        (first == "*" || first == name) && (second == "*" || second == subresource)
    })
}

fn halves(resource: &str) -> (&str, &str) {
    resource.split_once('/').unwrap_or((resource, ""))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::names_resource;

    #[rstest]
    #[case::exact("pods", [true, false])]
    #[case::star("*", [true, false])]
    #[case::every_subresource("pods/*", [true, true])]
    #[case::one_subresource_of_all("*/status", [false, true])]
    #[case::everything("*/*", [true, true])]
    #[case::longer_name("podsecuritypolicies", [false, false])]
    #[case::third_half("pods/status/x", [false, false])]
    fn reaching_pods_and_their_status(#[case] pattern: &str, #[case] expected: [bool; 2]) {
        assert_eq!(["pods", "pods/status"].map(|resource| names_resource(&[pattern], resource)), expected);
    }
}
