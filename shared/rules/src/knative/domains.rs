//! The ConfigMap `config-domain`, which picks a route's domain by its labels.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::config_map::Content;
use super::metadata::TextMap;
use crate::go::yaml_scalar_as_text;

/// The labels that a route must have.
type Selector = BTreeMap<String, String>;
type Domain = (String, Selector);

/// Each domain with its selector, by the first label of that, or by `None` if it is empty. A route then
/// meets only the domains that could be its own. A copy shares them.
#[derive(Clone, Debug)]
pub(super) struct Domains(Arc<BTreeMap<Option<String>, Vec<Domain>>>);

fn label(key: &str, value: &str) -> String {
    [key, value].join("=")
}

impl Content for Domains {
    const CONFIG_MAP: &'static str = "config-domain";
    const SETTING: &'static str = "configDomain";

    fn read(data: &TextMap) -> Result<Self, String> {
        let mut domains = BTreeMap::<_, Vec<_>>::new();
        for (&domain, entry) in data.iter().filter(|(domain, _)| **domain != "_example") {
            let selector = read_entry(entry).map_err(|_| {
                format!("the entry `{domain}` is neither empty nor a YAML mapping whose `selector` maps labels to strings (quote any number)")
            })?;
            let first_label = selector.first_key_value().map(|(key, value)| label(key, value));
            domains.entry(first_label).or_default().push((domain.to_owned(), selector));
        }
        Ok(Self(Arc::new(domains)))
    }
}

impl Domains {
    /// The domain of a route with these labels, unless it is the cluster's own.
    pub(super) fn public_domain(&self, labels: &TextMap, cluster_domain: &str) -> Option<&str> {
        let is_private = |domain: &str| domain.strip_prefix("svc.") == Some(cluster_domain);
        // With no default, Knative makes the private domain the default, and so drops its selector.
        let has_default = self.0.contains_key(&None);
        let (domain, _) = std::iter::once(None)
            .chain(labels.iter().map(|(key, value)| Some(label(key, value))))
            .filter_map(|first_label| self.0.get(&first_label))
            .flatten()
            .filter(|(domain, _)| has_default || !is_private(domain))
            .filter(|(_, selector)| {
                selector.iter().all(|(key, value)| labels.get(key.as_str()) == Some(&value.as_str()))
            })
            .min_by_key(|(domain, selector)| (Reverse(selector.len()), domain))?;
        (!is_private(domain)).then_some(domain)
    }
}

/// The selector in a value of `config-domain`, or `None` if the value cannot be understood.
pub fn parse_domain_entry(text: &str) -> Option<Vec<(String, String)>> {
    Some(read_entry(text).ok()?.into_iter().collect())
}

/// Why a value of `config-domain` gives no selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unreadable {
    /// Knative refuses it too.
    Invalid,
    /// Knative may take it: it has an alias, a merge key, an unusual number or a second document.
    Unsupported,
}

/// The selector in a value of `config-domain`.
pub(super) fn read_entry(text: &str) -> Result<Selector, Unreadable> {
    // Most entries are empty, and then the parser's start-up is the whole cost.
    if text.is_empty() {
        return Ok(Selector::new());
    }
    let mut nodes = Nodes(Parser::new_from_str(text));
    let selector = match nodes.next()? {
        Node::End => return Ok(Selector::new()),
        Node::Null => Selector::new(),
        Node::Mapping => nodes.entry()?,
        Node::Plain(_) | Node::Text(_) | Node::Sequence => return Err(Unreadable::Invalid),
    };
    if matches!(nodes.next(), Ok(Node::End)) { Ok(selector) } else { Err(Unreadable::Unsupported) }
}

/// The head of a YAML node, or the end of the collection or document around it.
enum Node<'t> {
    Null,
    /// A scalar with no quotes and no tag, which may be a boolean or a number.
    Plain(Cow<'t, str>),
    Text(Cow<'t, str>),
    Mapping,
    Sequence,
    End,
}

/// Reads events and builds no tree, so nesting costs no stack.
struct Nodes<'t>(Parser<'t, StrInput<'t>>);

impl<'t> Nodes<'t> {
    fn next(&mut self) -> Result<Node<'t>, Unreadable> {
        loop {
            let (event, _) = self.0.next_event().and_then(Result::ok).ok_or(Unreadable::Invalid)?;
            return Ok(match event {
                Event::Nothing | Event::StreamStart | Event::DocumentStart(_) => continue,
                Event::Alias(_) => return Err(Unreadable::Unsupported),
                Event::Scalar(text, ScalarStyle::Plain, _, None)
                    if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") =>
                {
                    Node::Null
                }
                Event::Scalar(text, ScalarStyle::Plain, _, None) => Node::Plain(text),
                Event::Scalar(text, ..) => Node::Text(text),
                Event::MappingStart(..) => Node::Mapping,
                Event::SequenceStart(..) => Node::Sequence,
                Event::MappingEnd | Event::SequenceEnd | Event::DocumentEnd | Event::StreamEnd => Node::End,
            });
        }
    }

    fn entry(&mut self) -> Result<Selector, Unreadable> {
        let mut selector = Selector::new();
        loop {
            match self.next()? {
                Node::End => return Ok(selector),
                // Go matches the names of fields in any letter case.
                Node::Plain(key) | Node::Text(key) if key.eq_ignore_ascii_case("selector") => {
                    selector = self.selector()?
                }
                // A merge key could bring in a selector.
                Node::Plain(key) | Node::Text(key) if key == "<<" => return Err(Unreadable::Unsupported),
                Node::Plain(_) | Node::Text(_) => self.skip_value()?,
                _ => return Err(Unreadable::Invalid),
            }
        }
    }

    fn selector(&mut self) -> Result<Selector, Unreadable> {
        let mut selector = Selector::new();
        match self.next()? {
            Node::Null => return Ok(selector),
            Node::Mapping => {}
            _ => return Err(Unreadable::Invalid),
        }
        loop {
            let key = match self.next()? {
                Node::End => return Ok(selector),
                Node::Plain(key) => yaml_scalar_as_text(&key).ok_or(Unreadable::Unsupported)?.to_owned(),
                Node::Text(key) => key.into_owned(),
                _ => return Err(Unreadable::Invalid),
            };
            let value = match self.next()? {
                Node::Null => String::new(),
                Node::Plain(value) => yaml_scalar_as_text(&value).ok_or(Unreadable::Unsupported)?.to_owned(),
                Node::Text(value) => value.into_owned(),
                _ => return Err(Unreadable::Invalid),
            };
            selector.insert(key, value);
        }
    }

    fn skip_value(&mut self) -> Result<(), Unreadable> {
        let mut depth = 0_usize;
        loop {
            match self.next()? {
                Node::Mapping | Node::Sequence => depth += 1,
                Node::End => depth = depth.checked_sub(1).ok_or(Unreadable::Invalid)?,
                Node::Null | Node::Plain(_) | Node::Text(_) => {}
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::empty("", Some(""))]
    #[case::only_a_comment("# the default\n", Some(""))]
    #[case::null("~", Some(""))]
    #[case::no_selector("type: wildcard", Some(""))]
    #[case::null_selector("selector:\n", Some(""))]
    #[case::block("selector:\n  app: shop\n  version: 2\n", Some("app=shop,version=2"))]
    #[case::json(r#"{"selector": {"app": "null"}}"#, Some("app=null"))]
    #[case::null_value("selector:\n  app:\n", Some("app="))]
    #[case::last_key_wins("selector: {app: a, app: b}", Some("app=b"))]
    #[case::other_fields("x: [{selector: {a: b}}]\nSelector: {app: shop}", Some("app=shop"))]
    #[case::scalar("shop", None)]
    #[case::list("- app", None)]
    #[case::scalar_selector("selector: shop", None)]
    #[case::nested_value("selector: {matchLabels: {app: shop}}", None)]
    #[case::alias("x: &x {app: shop}\nselector: *x", None)]
    #[case::merge_key("<<: {selector: {app: shop}}", None)]
    #[case::unclosed("selector: {app: shop", None)]
    fn domain_entry(#[case] text: &str, #[case] expected: Option<&str>) {
        let pairs = parse_domain_entry(text).map(|selector| {
            selector.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
        });
        assert_eq!(pairs.as_deref(), expected);
    }
}
