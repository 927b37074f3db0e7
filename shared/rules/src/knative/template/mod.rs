//! The subset of Go's `text/template` that Knative's two templates are known to use.
//!
//! Anything beyond it is refused, since a wrong host is worse than none. A template is parsed for
//! one route, with every value filled in but the one that differs between the route's names. So the
//! cost of a name does not grow with the route's labels and annotations.

mod lexer;
mod parser;
mod scope;
#[cfg(test)]
mod tests;
mod tree;

use super::metadata::TextMap;
use crate::rule::rules;
use crate::{Findings, Path};
pub(super) use scope::Scope;
use tree::{Node, Value};

rules! {
    /// Each template that a name needs uses only what tidegate can fill in.
    ///
    /// Knative makes short names and hosts from two Go templates in `config-network`. Tidegate fills in
    /// fields, `index`, `if`, `eq` and `ne`. With anything else it skips the names that the template makes,
    /// and warns, because judging a wrong name is worse than judging none.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    ///      - {configurationName: web, percent: 100, tag: beta}
    ///  ---
    ///  kind: ConfigMap
    ///  metadata: {name: config-network, namespace: knative-serving}
    ///  data:
    /// -  tag-template: '{{printf "%s-%s" .Name .Tag}}'
    /// +  tag-template: '{{.Name}}-{{.Tag}}'
    /// ```
    UNSUPPORTED_TEMPLATE = "knative/unsupported-template";
}

/// Output is cut here, far beyond any valid host, and then ends in `…`, which no valid name holds.
const MAX_OUTPUT_BYTES: usize = 1024;

pub(super) struct Template<'t>(Vec<Node<'t>>);

impl<'t> Template<'t> {
    /// Returns `None` if it is outside the subset.
    pub(super) fn parse(text: &'t str, scope: &Scope<'_, 't>) -> Option<Self> {
        parser::parse(&lexer::tokens(text)?, scope).map(Self)
    }

    /// As [`Self::parse`], with a warning if it is outside the subset.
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
        let mut output = String::new();
        if write(&self.0, argument, &mut output).is_none() {
            output.push('…');
        }
        output
    }
}

/// Returns `None` if the output was cut.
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
    let labels = TextMap::from([("zone", "eu")]);
    let scope = Scope::Domain {
        namespace: "prod",
        domain: "example.com",
        annotations: &TextMap::new(),
        labels: &labels,
        hidden_label: "networking.knative.dev/visibility",
    };
    Some(Template::parse(domain_template, &scope)?.fill("shop"))
}
