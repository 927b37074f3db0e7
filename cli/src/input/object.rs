//! One Kubernetes object from a manifest.

use std::fmt;
use std::sync::Arc;

use serde_json::value::RawValue;
use tidegate_rules::Document;
use tidegate_rules::json::SyntaxError;
use tidegate_rules::kube::split_api_version;
use tidegate_yaml::{Chunk, Error, Node, Position};

use super::outline::Outline;
use super::source::Source;

/// Without a cluster to ask: the cluster-scoped kinds that a policy matches, reads or selects by.
const CLUSTER_SCOPED: &[&str] = &[
    "ClusterAdmissionPolicy",
    "ClusterAdmissionPolicyGroup",
    "MutatingWebhookConfiguration",
    "Namespace",
    "ResourceDistribution",
    "ValidatingWebhookConfiguration",
];

/// What makes two manifests the same object in a cluster.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    pub(crate) group: String,
    pub(crate) kind: String,
    /// Empty for a cluster-scoped kind.
    pub(crate) namespace: String,
    pub(crate) name: String,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, namespace, name, .. } = self;
        if namespace.is_empty() { write!(f, "{kind} {name}") } else { write!(f, "{kind} {namespace}/{name}") }
    }
}

/// It is kept as JSON text, the most compact form, and parsed again when a policy wants it.
#[derive(Clone)]
pub(crate) struct Object {
    pub(crate) id: Identity,
    pub(crate) api_version: String,
    pub(crate) json: Box<RawValue>,
    pub(crate) source: Arc<Source>,
    pub(crate) position: Position,
    pub(crate) outline: Outline,
    /// The first line of its YAML document, and its JSON pointer in the list of that document's values.
    pub(crate) place: (usize, String),
    /// Whether its YAML document may hold a Secret, in this object or another.
    pub(crate) is_near_secrets: bool,
}

impl Object {
    /// `None` if the node is not a Kubernetes object. An item of a typed list has the list's type.
    pub(super) fn read(
        node: &Node,
        list: Option<&Node>,
        (document, pointer): (Chunk, &str),
        source: &Arc<Source>,
        default_namespace: &str,
    ) -> Result<Option<Self>, Error> {
        let api_version = text(Some(node), "apiVersion").or_else(|| text(list, "apiVersion"));
        let kind = text(Some(node), "kind")
            .or_else(|| text(list, "kind")?.strip_suffix("List").filter(|kind| !kind.is_empty()));
        let Some((api_version, kind)) = api_version.zip(kind) else { return Ok(None) };
        let metadata = node.get("metadata");
        let namespace = if CLUSTER_SCOPED.contains(&kind) {
            ""
        } else {
            text(metadata, "namespace").unwrap_or(default_namespace)
        };
        Ok(Some(Self {
            id: Identity {
                group: split_api_version(api_version).0.to_owned(),
                kind: kind.to_owned(),
                namespace: namespace.to_owned(),
                name: text(metadata, "name").unwrap_or_default().to_owned(),
            },
            api_version: api_version.to_owned(),
            json: serde_json::value::to_raw_value(node)?,
            source: Arc::clone(source),
            position: node.position,
            outline: Outline::of(node),
            place: (document.first_line, pointer.to_owned()),
            is_near_secrets: list.is_some() || pointer != "/0" || document.text.contains("Secret"),
        }))
    }

    pub(crate) fn parse(&self) -> Result<Document<'_>, SyntaxError> {
        Document::parse(self.json.get())
    }

    /// Whether the two say the same, however they are written.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.json.get() == other.json.get()
            || self.parse().ok().zip(other.parse().ok()).is_some_and(|(one, other)| {
                one.root().equals_ignoring(other.root(), |value| !value.is_written())
            })
    }

    /// `file:line`.
    pub(crate) fn origin(&self) -> String {
        format!("{}:{}", self.source.path.display(), self.position.line)
    }
}

fn text<'n>(node: Option<&'n Node>, key: &str) -> Option<&'n str> {
    node?.get(key)?.as_str().filter(|text| !text.is_empty())
}
