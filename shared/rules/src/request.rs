//! The admission request, as Kubewarden hands it to a policy.

use crate::kinds::KnownKind;
use crate::kube::ObjectMeta;
use crate::rule::MALFORMED_REQUEST;
use crate::{Findings, Json, Path};

/// What is being done to the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Also how the audit scanner sends a stored object.
    Create,
    /// Also every kind of patch.
    Update,
    /// It has no `object`.
    Delete,
    /// `exec`, `attach` and the like.
    Connect,
}

/// A kind in one version of its API group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupVersionKind<'a> {
    /// Empty for the core group.
    pub group: &'a str,
    /// Such as `v1beta2`.
    pub version: &'a str,
    /// Such as `Rollout`.
    pub kind: &'a str,
}

/// An AdmissionRequest.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// What is being done.
    pub operation: Operation,
    /// The kind of `object`. Dispatch on this: in an audit, `resource` holds the Kind, not the plural.
    pub kind: GroupVersionKind<'a>,
    /// Empty for the object itself.
    pub subresource: &'a str,
    /// The new object.
    pub object: Json<'a>,
    /// The stored object.
    pub old_object: Json<'a>,
    fields: Json<'a>,
}

/// The objects of a CREATE or an UPDATE, each known to be a JSON object.
#[derive(Clone, Copy, Debug)]
pub struct Write<'a> {
    /// What is to be stored.
    pub new: Json<'a>,
    /// What is stored, on an UPDATE.
    pub old: Option<Json<'a>>,
}

impl<'a> Request<'a> {
    /// Reads a request, or reports what makes it unusable.
    pub fn read(fields: Json<'a>, findings: &mut Findings) -> Option<Self> {
        if !fields.is_object() {
            return malformed("request", "there is no request object", findings);
        }
        let operation = match fields.get("operation").text() {
            "CREATE" => Operation::Create,
            "UPDATE" => Operation::Update,
            "DELETE" => Operation::Delete,
            "CONNECT" => Operation::Connect,
            _ => {
                return malformed("request.operation", "must be CREATE, UPDATE, DELETE or CONNECT", findings);
            }
        };
        let kind = fields.get("kind");
        let Some(name) = kind.get("kind").as_text() else {
            return malformed("request.kind", "must name the object's group, version and kind", findings);
        };
        Some(Self {
            operation,
            kind: GroupVersionKind {
                group: kind.get("group").text(),
                version: kind.get("version").text(),
                kind: name,
            },
            subresource: fields.get("subResource").text(),
            object: fields.get("object"),
            old_object: fields.get("oldObject"),
            fields,
        })
    }

    /// Whether the request is about an object of this kind itself, not one of its subresources.
    pub fn is_for(&self, group: &str, kind: &str) -> bool {
        self.kind.kind == kind && self.kind.group == group && self.subresource.is_empty()
    }

    /// As [`Self::is_for`], in any version of a known kind.
    pub(crate) fn is_about(&self, kind: &KnownKind) -> bool {
        self.kind.kind == kind.name && self.is_for(kind.group(), kind.name)
    }

    /// The object of a CREATE or an UPDATE. Other operations have none, and a missing one is reported.
    pub fn new_object(&self, findings: &mut Findings) -> Option<Json<'a>> {
        match self.operation {
            Operation::Delete | Operation::Connect => None,
            _ if self.object.is_object() => Some(self.object),
            _ => malformed("request.object", "a CREATE or UPDATE must carry the new object", findings),
        }
    }

    /// The stored object of an UPDATE, if it came.
    pub fn stored_object(&self) -> Option<Json<'a>> {
        (self.operation == Operation::Update && self.old_object.is_object()).then_some(self.old_object)
    }

    /// Both objects, for a policy that cannot judge an UPDATE without the stored one.
    pub fn write(&self, findings: &mut Findings) -> Option<Write<'a>> {
        let (new, old) = (self.new_object(findings)?, self.stored_object());
        if self.operation == Operation::Update && old.is_none() {
            return malformed("request.oldObject", "an UPDATE must carry the stored object", findings);
        }
        Some(Write { new, old })
    }

    /// The request's `resource`, which for a subresource names the parent.
    pub fn resource(&self) -> Json<'a> {
        self.fields.get("resource")
    }

    /// The request's name, or else the object's.
    pub fn name(&self) -> &'a str {
        self.fields.get("name").non_empty().unwrap_or_else(|| ObjectMeta::of(self.object).name())
    }

    /// The request's namespace, or else the object's.
    pub fn namespace(&self) -> Option<&'a str> {
        self.fields.get("namespace").non_empty().or_else(|| ObjectMeta::of(self.object).namespace())
    }

    /// The namespace for lookups. A file may name none, and is then applied to `default`.
    pub(crate) fn namespace_or_default(&self) -> &'a str {
        self.namespace().unwrap_or("default")
    }

    /// Whether the audit scanner sent it. Only the scanner puts the Kind where the plural belongs.
    pub(crate) fn is_audit(&self) -> bool {
        self.username().is_empty() && self.resource().get("resource").text() == self.kind.kind
    }

    /// Who sent the request. Empty in an audit.
    pub fn username(&self) -> &'a str {
        self.fields.at("userInfo.username").text()
    }

    /// The sender's groups.
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.fields.at("userInfo.groups").items().map(Json::text)
    }
}

fn malformed<T>(path: &str, message: &str, findings: &mut Findings) -> Option<T> {
    findings
        .invalid(&MALFORMED_REQUEST, &Path::new(path), message)
        .code(400)
        .help("send the AdmissionRequest as the API server writes it");
    None
}
