//! The subset of Go's `text/template` that Knative's two templates are known to use.
//!
//! Anything beyond it is refused, since a wrong host is worse than none. A template is parsed for
//! one route, with every value filled in but the one that differs between the route's names. So the
//! cost of a name does not grow with the route's labels and annotations.

mod lexer;
mod parser;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::rules::UNSUPPORTED_TEMPLATE;
use crate::{Findings, Json, Path};

/// Output is cut here, far beyond any valid host, and then ends in `…`, which no valid name holds.
const MAX_OUTPUT_BYTES: usize = 1024;

/// Which template it is, and what it may refer to.
pub(super) enum Scope<'s, 't> {
    /// Its argument is `.Tag`.
    Tag { route_name: &'t str },
    /// Its argument is `.Name`, a short name.
    Domain {
        namespace: &'t str,
        domain: &'t str,
        annotations: Json<'t>,
        labels: &'s BTreeMap<&'t str, &'t str>,
        /// Knative takes the visibility label out of `.Labels`.
        hidden_label: &'s str,
    },
}

impl<'t> Scope<'_, 't> {
    fn field(&self, field: &str) -> Option<Value<'t>> {
        match (self, field) {
            (Self::Tag { .. }, ".Tag") | (Self::Domain { .. }, ".Name") => Some(Value::Argument),
            (Self::Tag { route_name: text }, ".Name")
            | (Self::Domain { namespace: text, .. }, ".Namespace")
            | (Self::Domain { domain: text, .. }, ".Domain") => Some(Value::Fixed(text)),
            _ => None,
        }
    }

    fn index(&self, map: &str, key: &str) -> Option<Value<'t>> {
        match (self, map) {
            (Self::Domain { annotations, .. }, ".Annotations") => {
                Some(Value::Fixed(annotations.get(key).text()))
            }
            (Self::Domain { hidden_label, .. }, ".Labels") if key == *hidden_label => Some(Value::Fixed("")),
            (Self::Domain { labels, .. }, ".Labels") => {
                Some(Value::Fixed(labels.get(key).copied().unwrap_or_default()))
            }
            _ => None,
        }
    }

    fn config_key(&self) -> &'static str {
        match self {
            Self::Tag { .. } => "tag-template",
            Self::Domain { .. } => "domain-template",
        }
    }
}

#[derive(Clone, Copy)]
enum Value<'t> {
    Fixed(&'t str),
    Argument,
}

#[derive(Clone, Copy)]
enum Condition<'t> {
    Fixed(bool),
    Argument { compared_to: &'t str, wants_equal: bool },
}

impl Condition<'_> {
    fn holds(self, argument: &str) -> bool {
        match self {
            Self::Fixed(holds) => holds,
            Self::Argument { compared_to, wants_equal } => (argument == compared_to) == wants_equal,
        }
    }
}

enum Node<'t> {
    Print(Value<'t>),
    /// The first branch whose condition holds is taken.
    If(Vec<(Condition<'t>, Vec<Node<'t>>)>),
}

pub(super) struct Template<'t>(Vec<Node<'t>>);

impl<'t> Template<'t> {
    /// `None` if it is outside the subset.
    pub(super) fn parse(text: &'t str, scope: &Scope<'_, 't>) -> Option<Self> {
        parser::parse(&lexer::tokens(text)?, scope).map(Self)
    }

    /// `None` has been reported.
    pub(super) fn parse_or_warn(
        text: &'t str,
        scope: &Scope<'_, 't>,
        at: &Path,
        findings: &mut Findings,
    ) -> Option<Self> {
        let template = Self::parse(text, scope);
        if template.is_none() {
            let key = scope.config_key();
            findings
                .not_checked(
                    &UNSUPPORTED_TEMPLATE,
                    at,
                    format_args!("`{key}` in `config-network` is beyond what this policy can fill in, so the names that it makes were skipped"),
                )
                .help("keep it to fields, `index`, `if`, `eq` and `ne`");
        }
        template
    }

    pub(super) fn fill(&self, argument: &str) -> String {
        let mut output = String::with_capacity(64);
        if write(&self.0, argument, &mut output).is_none() {
            output.push('…');
        }
        output
    }
}

/// `None` if the output was cut.
fn write(nodes: &[Node], argument: &str, output: &mut String) -> Option<()> {
    nodes.iter().try_for_each(|node| match node {
        Node::Print(Value::Fixed(text)) => append(text, output),
        Node::Print(Value::Argument) => append(argument, output),
        Node::If(branches) => {
            let taken = branches.iter().find(|(condition, _)| condition.holds(argument));
            taken.map_or(Some(()), |(_, body)| write(body, argument, output))
        }
    })
}

fn append(text: &str, output: &mut String) -> Option<()> {
    let room = MAX_OUTPUT_BYTES.saturating_sub(output.len());
    output.push_str(text.get(..text.floor_char_boundary(room))?);
    (text.len() <= room).then_some(())
}

/// What a tag template makes of the tag `beta` of the route `shop`, if it is supported.
pub fn sample_short_name(tag_template: &str) -> Option<String> {
    Some(Template::parse(tag_template, &Scope::Tag { route_name: "shop" })?.fill("beta"))
}

/// What a domain template makes of the route `prod/shop`, labelled `zone: eu`, under `example.com`,
/// if it is supported.
pub fn sample_host(domain_template: &str) -> Option<String> {
    let labels = BTreeMap::from([("zone", "eu")]);
    let scope = Scope::Domain {
        namespace: "prod",
        domain: "example.com",
        annotations: Json::ABSENT,
        labels: &labels,
        hidden_label: "networking.knative.dev/visibility",
    };
    Some(Template::parse(domain_template, &scope)?.fill("shop"))
}
