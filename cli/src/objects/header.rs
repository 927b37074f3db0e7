//! Tells a manifest whose `apiVersion` or `kind` cannot be read from a document that is no manifest.

use tidegate_rules::kinds::{self, KnownKind};
use tidegate_rules::kube::split_api_version;
use tidegate_yaml::{Member, Node, Position};

use crate::common::NoticeKind;
use crate::common::spelling::is_slip_of;

/// Why a document that was meant as an object is not one.
pub(super) struct Slip {
    pub(super) kind: NoticeKind,
    pub(super) position: Position,
    pub(super) message: String,
}

/// Whether some text has an API version or a known kind after its key. It need not be valid YAML.
pub(super) fn may_be_in(text: &str) -> bool {
    let is_version = |value: &str| {
        let version = split_api_version(value).1.strip_prefix('v');
        version.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
    };
    values_after("apiVersion", text).any(is_version) || values_after("kind", text).any(is_known_kind)
}

/// The first kind of an add-on that some text names. It need not be valid YAML.
pub(super) fn add_on_kind_in(text: &str) -> Option<&'static str> {
    let is_named = |kind: &&KnownKind| {
        kind.group().contains('.')
            && text.contains(kind.group())
            && values_after("kind", text).any(|value| value == kind.name)
    };
    kinds::ALL.iter().find(is_named).map(|kind| kind.name)
}

fn values_after<'t>(key: &'t str, text: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(key).skip(1).filter_map(|rest| {
        let value = rest.trim_start_matches(['"', '\'', ':', ' ', '\t']);
        value.split(|c: char| !c.is_ascii_alphanumeric() && !"./-".contains(c)).next()
    })
}

/// Looks at a value that is not an object.
pub(super) fn slip_in(node: &Node) -> Option<Slip> {
    if let Some(first) = node.items().first() {
        let text = |key| first.get(key)?.as_str();
        let kind = KnownKind::find(split_api_version(text("apiVersion")?).0, text("kind")?)?;
        let message = format!(
            "this {} is not checked, because it is in a bare list; part the objects with `---`",
            kind.name
        );
        return Some(Slip { kind: NoticeKind::Warning, position: first.position, message });
    }
    nearest_member(node, "metadata")?;
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| nearest_member(node, key));
    if let (Some(api_version), Some(kind)) = (api_version, kind) {
        let is_wrong = |(member, key): &(&Member, &str)| member.key != *key || text_of(member).is_empty();
        let (member, key) = [(api_version, "apiVersion"), (kind, "kind")].into_iter().find(is_wrong)?;
        let fault = if member.key == key { "has no text" } else { "is misspelt" };
        // Other tools have documents of nearly this shape, so only one that names what we know is surely wrong.
        let is_sure = is_known_version(text_of(api_version)) || is_known_kind(text_of(kind));
        let kind = if is_sure { NoticeKind::Failure } else { NoticeKind::Warning };
        return Some(Slip { kind, position: member.position, message: no_object(key, fault) });
    }
    // It may be a patch for some other tool, which need not name its type in full.
    let missing = match (api_version, kind) {
        (Some(api_version), None) if is_known_version(text_of(api_version)) => "kind",
        (None, Some(kind)) if is_known_kind(text_of(kind)) => "apiVersion",
        _ => return None,
    };
    Some(Slip {
        kind: NoticeKind::Warning,
        position: node.position,
        message: no_object(missing, "is missing"),
    })
}

fn no_object(key: &str, fault: &str) -> String {
    format!("`{key}` {fault}, so this is no Kubernetes object and is not checked")
}

fn nearest_member<'n>(node: &'n Node, key: &str) -> Option<&'n Member> {
    let members = || node.members().iter();
    members()
        .find(|member| member.key == key)
        .or_else(|| members().find(|member| is_slip_of(&member.key, key)))
}

fn text_of(member: &Member) -> &str {
    member.value.as_str().unwrap_or_default()
}

fn is_known_version(text: &str) -> bool {
    kinds::ALL.iter().flat_map(KnownKind::api_versions).any(|version| version == text)
}

fn is_known_kind(text: &str) -> bool {
    kinds::ALL.iter().any(|kind| kind.name == text)
}
