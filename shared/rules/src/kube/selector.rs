//! Label selectors.

use serde::{Serialize, Serializer};

use super::{NAME_LABEL, labels, names};
use crate::json::Shape::{self, List, Object, Text};
use crate::{Findings, Json, Path, Rule};

/// A `metav1.LabelSelector`. An absent one selects everything.
#[derive(Clone, Debug, Default)]
pub struct Selector<'a> {
    labels: Json<'a>,
    expressions: Json<'a>,
    /// Requirements `key NotIn [value]` beyond what is written.
    exclusions: Vec<(&'a str, &'a str)>,
}

#[derive(PartialEq, Serialize)]
struct Requirement<'a> {
    key: &'a str,
    operator: &'a str,
    values: Vec<&'a str>,
}

impl<'a> Requirement<'a> {
    fn read(expression: Json<'a>) -> Self {
        let values = expression.get("values").items().map(Json::text).collect();
        Self { key: expression.get("key").text(), operator: expression.get("operator").text(), values }
    }

    fn holds(&self, label: Option<&str>) -> bool {
        let is_listed = label.is_some_and(|value| self.values.contains(&value));
        match self.operator {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label.is_some(),
            "DoesNotExist" => label.is_none(),
            _ => false,
        }
    }

    fn check(&self, rule: &'static Rule, at: &Path, findings: &mut Findings) {
        let Self { key, operator, values } = self;
        let values_at = at.field("values");
        if !names::is_qualified_name(key) {
            findings
                .invalid(rule, &at.field("key"), format_args!("`{key}` is not a label key"))
                .help(names::QUALIFIED_NAME_HELP);
        }
        match (*operator, values.is_empty()) {
            ("In" | "NotIn", false) | ("Exists" | "DoesNotExist", true) => {}
            ("In" | "NotIn", true) => findings
                .required(rule, &values_at, format_args!("`{operator}` needs values"))
                .help("list at least one"),
            ("Exists" | "DoesNotExist", false) => {
                findings
                    .forbidden(rule, &values_at, format_args!("`{operator}` takes no values"))
                    .help("remove them");
            }
            _ => findings
                .invalid(rule, &at.field("operator"), format_args!("`{operator}` is not an operator"))
                .help("use `In`, `NotIn`, `Exists` or `DoesNotExist`"),
        }
        for (index, value) in values.iter().enumerate().filter(|(_, value)| !names::is_label_value(value)) {
            findings
                .invalid(rule, &values_at.index(index), format_args!("`{value}` is not a label value"))
                .help(names::LABEL_VALUE_HELP);
        }
    }
}

impl<'a> Selector<'a> {
    /// The JSON types of a selector.
    pub const SHAPE: Shape = Object(&[
        ("matchLabels", Shape::TEXT_MAP),
        ("matchExpressions", List(&Object(&[("key", Text), ("operator", Text), ("values", Shape::TEXTS)]))),
    ]);

    /// The selector as written.
    pub fn read(selector: Json<'a>) -> Self {
        Self {
            labels: selector.get("matchLabels"),
            expressions: selector.get("matchExpressions"),
            exclusions: Vec::new(),
        }
    }

    /// The namespace selector of the webhook that Kubewarden generates for a cluster-wide policy.
    /// In keeping its own namespace out, Kubewarden also drops `matchLabels`.
    pub fn generated_for(policy_spec: Json<'a>, kubewarden_namespace: &'a str) -> Self {
        let written = Self::read(policy_spec.get("namespaceSelector"));
        if policy_spec.get("allowInsideAdmissionControllerNamespace").is_true() {
            return written;
        }
        Self { labels: Json::ABSENT, exclusions: vec![(NAME_LABEL, kubewarden_namespace)], ..written }
    }

    /// Adds the requirement `key NotIn [value]`.
    pub fn exclude(&mut self, key: &'a str, value: &'a str) {
        self.exclusions.push((key, value));
    }

    /// Whether it has an entry in `matchLabels`.
    pub fn has_match_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Whether it has no requirement at all.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.expressions.is_empty() && self.exclusions.is_empty()
    }

    /// Whether it selects something whose labels `label` looks up.
    pub fn selects<'l>(&self, label: &dyn Fn(&str) -> Option<&'l str>) -> bool {
        self.labels.members().all(|(key, value)| label(key) == Some(value.text()))
            && self.requirements().all(|requirement| requirement.holds(label(requirement.key)))
    }

    /// Reports each operator, key and value that the API server would refuse.
    pub fn check(&self, rule: &'static Rule, at: &Path, findings: &mut Findings) {
        labels::check_labels(rule, self.labels, &at.field("matchLabels"), findings);
        for (index, expression) in self.expressions.items().enumerate() {
            Requirement::read(expression).check(rule, &at.field("matchExpressions").index(index), findings);
        }
    }

    fn requirements(&self) -> impl Iterator<Item = Requirement<'a>> {
        let excluded = self.exclusions.iter().map(|&(key, value)| Requirement {
            key,
            operator: "NotIn",
            values: vec![value],
        });
        excluded.chain(self.expressions.items().map(Requirement::read))
    }

    fn sorted_labels(&self) -> Vec<(&'a str, &'a str)> {
        let mut labels: Vec<_> = self.labels.members().map(|(key, value)| (key, value.text())).collect();
        labels.sort_unstable();
        labels
    }
}

/// Equal once parsed: absent, null and empty are alike, and the order of `matchLabels` does not count.
impl PartialEq for Selector<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.sorted_labels() == other.sorted_labels() && self.requirements().eq(other.requirements())
    }
}

/// A flat list of its requirements, the same for selectors that are equal.
impl Serialize for Selector<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let labels = self.sorted_labels().into_iter().map(|(key, value)| Requirement {
            key,
            operator: "=",
            values: vec![value],
        });
        serializer.collect_seq(labels.chain(self.requirements()))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::rule::WRONG_TYPE;
    use crate::testing::{messages, yaml};

    #[rstest]
    #[case::empty("{}", true)]
    #[case::same_label("{matchLabels: {tier: web}}", true)]
    #[case::other_value("{matchLabels: {tier: db}}", false)]
    #[case::listed("{matchExpressions: [{key: tier, operator: In, values: [db, web]}]}", true)]
    #[case::excluded("{matchExpressions: [{key: tier, operator: NotIn, values: [web]}]}", false)]
    #[case::not_in_holds_for_an_absent_key(
        "{matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}",
        true
    )]
    #[case::absent_key_does_not_exist("{matchExpressions: [{key: zone, operator: Exists}]}", false)]
    #[case::all_must_hold(
        "{matchLabels: {tier: web}, matchExpressions: [{key: tier, operator: DoesNotExist}]}",
        false
    )]
    fn selecting_tier_web(#[case] selector: &str, #[case] expected: bool) {
        assert_eq!(Selector::read(yaml(selector)).selects(&|key| (key == "tier").then_some("web")), expected);
    }

    #[rstest]
    #[case::sound("{key: a, operator: In, values: ['']}", &[])]
    #[case::lower_case("{key: a, operator: in, values: [b]}", &["s.matchExpressions[0].operator: `in` is not an operator"])]
    #[case::no_values("{key: a, operator: NotIn}", &["s.matchExpressions[0].values: `NotIn` needs values"])]
    #[case::every_fault("{key: -a, operator: Exists, values: [b c]}", &[
        "s.matchExpressions[0].key: `-a` is not a label key",
        "s.matchExpressions[0].values: `Exists` takes no values",
        "s.matchExpressions[0].values[0]: `b c` is not a label value",
    ])]
    fn malformed_expressions(#[case] expression: &str, #[case] expected: &[&str]) {
        let selector = Selector::read(yaml(&format!("matchExpressions: [{expression}]")));
        assert_eq!(messages(|findings| selector.check(&WRONG_TYPE, &Path::new("s"), findings)), expected);
    }
}
