//! The Go templates in `config-network` and `config-defaults`.

use std::fmt::Arguments;

use super::data::Data;
use crate::knative::metadata::TextMap;
use crate::knative::template::{Scope, Template};
use crate::rule::rules;

rules! {
    /// Each template closes its actions and names only fields that exist, and a domain template yields a host.
    ///
    /// Knative fills in each template once as it loads the ConfigMap, and refuses the whole ConfigMap if that
    /// fails. Fields start with a dot and a capital. Knative routes by host alone, so a domain template
    /// can have no scheme and no path.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-network}
    ///  data:
    /// -  domain-template: '{{.Domain}}/{{.Namespace}}/{{.Name}}'
    /// +  domain-template: '{{.Name}}-{{.Namespace}}.{{.Domain}}'
    /// ```
    CONFIG_TEMPLATE = "knative/config-template";
}

const TAG_FIELDS: &[&str] = &[".Name", ".Tag"];
const DOMAIN_FIELDS: &[&str] = &[".Name", ".Namespace", ".Domain", ".Annotations", ".Labels"];

pub(super) fn check_container_name(data: &mut Data, key: &str) {
    if let Some((key, text)) = data.first_of(&[key]) {
        check_braces(data, key, text);
    }
}

pub(super) fn check_tag(data: &mut Data, spellings: &[&str]) {
    if let Some((key, text)) = data.first_of(spellings) {
        parse(data, key, text, TAG_FIELDS, &Scope::Tag { route_name: "shop" });
    }
}

pub(super) fn check_domain(data: &mut Data, spellings: &[&str]) {
    let Some((key, text)) = data.first_of(spellings) else { return };
    // Knative tries the template on these very values, and a condition may depend on them.
    let none = &TextMap::new();
    let scope = Scope::Domain {
        namespace: "bar",
        domain: "baz.com",
        annotations: none,
        labels: none,
        hidden_label: "",
    };
    let Some(template) = parse(data, key, text, DOMAIN_FIELDS, &scope) else { return };
    let address = template.fill("foo");
    if let Some(fault) = fault_of_address(&address) {
        refuse(
            data,
            key,
            format_args!("for the route `bar/foo` under `baz.com` it yields `{address}`, which {fault}"),
            format_args!(
                "make it yield only a host, as `{{{{.Name}}}}.{{{{.Namespace}}}}.{{{{.Domain}}}}` does"
            ),
        );
    }
}

/// Returns `None` if the template is broken, which it reports, or is beyond the supported subset. Such a
/// template may well be sound, and the policies for routes name it wherever it keeps them from judging.
fn parse<'t>(
    data: &mut Data,
    key: &str,
    text: &'t str,
    fields: &[&str],
    scope: &Scope<'_, 't>,
) -> Option<Template<'t>> {
    let template = Template::parse(text.trim(), scope);
    if template.is_none() && check_braces(data, key, text) {
        check_fields(data, key, text, fields);
    }
    template
}

/// What stands in each `{{ }}`, or `None` for one that is not closed. Quotes and comments can hide braces,
/// so there is no answer for a template that has them.
fn actions(text: &str) -> Option<impl Iterator<Item = Option<&str>> + Clone> {
    let is_plain = !text.contains(['"', '\'', '`']) && !text.contains("/*");
    is_plain.then(|| {
        let actions = text.split("{{").skip(1).map(|rest| Some(rest.split_once("}}")?.0));
        actions.map(|action| action.filter(|action| !action.contains(['{', '}'])))
    })
}

/// Reports an action that is not closed, and returns whether there is none.
fn check_braces(data: &mut Data, key: &str, text: &str) -> bool {
    let is_sound = actions(text).is_none_or(|mut actions| actions.all(|action| action.is_some()));
    if !is_sound {
        refuse(
            data,
            key,
            format_args!("the braces of `{text}` do not match"),
            format_args!("close each `{{{{` with `}}}}`"),
        );
    }
    is_sound
}

/// Reports the first unknown field in a template of only text and bare fields. In any other template
/// the field may stand in a branch that is never taken.
fn check_fields(data: &mut Data, key: &str, text: &str, fields: &[&str]) {
    let Some(actions) = actions(text) else { return };
    let mut names = actions.flatten().map(|action| action.trim_matches(['-', ' ', '\t', '\r', '\n']));
    // A name without its dot would be a function, and none of those starts with a capital.
    let is_bare = |name: &str| {
        name.starts_with(|c: char| c == '.' || c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'))
    };
    // What follows a second dot may be the key of a map, and a digit after the first makes a number.
    let is_unknown = |name: &&str| {
        let rest = name.strip_prefix('.').unwrap_or(name);
        rest.starts_with(|c: char| c.is_ascii_alphabetic()) && !rest.contains('.') && !fields.contains(name)
    };
    if names.clone().all(is_bare)
        && let Some(name) = names.find(is_unknown)
    {
        refuse(
            data,
            key,
            format_args!("there is no field `{name}`"),
            format_args!("use `{}`", fields.join("`, `")),
        );
    }
}

/// Why Go would not read this as a URL with a host and no path, once `https://` is put before it.
fn fault_of_address(address: &str) -> Option<&'static str> {
    let address = address.split_once('#').map_or(address, |(address, _fragment)| address);
    let authority = address.strip_suffix('/').unwrap_or(address);
    if authority.contains(['/', '?']) {
        return Some("has a path");
    }
    let host = authority.rsplit_once('@').map_or(authority, |(_user, host)| host);
    let (name, port) = host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, ""));
    if name.is_empty() {
        Some("has no host")
    } else if name.contains(|c: char| c.is_ascii_control() || " \\^`{|}".contains(c)) {
        Some("has a character that no host may have")
    } else if !port.bytes().all(|byte| byte.is_ascii_digit()) {
        Some("has a port that is not a number")
    } else {
        None
    }
}

fn refuse(data: &mut Data, key: &str, message: Arguments, help: Arguments) {
    data.findings.invalid(&CONFIG_TEMPLATE, &data.at.key(key), message).help(help);
}
