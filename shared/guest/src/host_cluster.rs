//! A [`Cluster`] that asks Kubewarden's host.
//!
//! The payloads are the SDK's types. Its functions are not used, because they decode a reply whole,
//! with its `ObjectMeta`, and that alone would add 321 KiB to a module.

use std::collections::BTreeSet;

use kubewarden_policy_sdk::host_capabilities::kubernetes::{
    CanIRequest, GetResourceRequest, ListAllResourcesRequest, ListResourcesByNamespaceRequest,
    ResourceAttributes, SubjectAccessReview,
};
use serde::Serialize;
use tidegate_rules::cluster::{Access, Listing, Resource, Unanswered};
use tidegate_rules::collect::InsertAll;
use tidegate_rules::{Cluster, Document, Json};
use typed_arena::Arena;

use crate::host_error::{self, Question};

/// Makes a host call in the namespace `kubernetes`: an operation and its payload, to a reply or an
/// error's text.
pub type HostCall<'h> = dyn Fn(&str, &[u8]) -> Result<Vec<u8>, String> + 'h;

/// A cached call holds a lock that every policy on the server shares. Now and then a call waits for minutes
/// behind a new watch, and all of them would wait with it. `Lookups` asks each question once instead.
const DISABLE_CACHE: bool = true;

/// The arenas keep every reply until the request is answered, so that rules can borrow from them.
pub(crate) struct HostCluster<'h, 't> {
    pub(crate) host: &'h HostCall<'h>,
    pub(crate) replies: &'t Arena<String>,
    pub(crate) documents: &'h Arena<Document<'t>>,
}

impl HostCluster<'_, '_> {
    /// The reply, or `None` if the host says that there is no such object or kind.
    fn call(&self, question: &Question, payload: &impl Serialize) -> Result<Option<Json<'_>>, Unanswered> {
        let payload = serde_json::to_vec(payload).map_err(|_| host_error::unreadable())?;
        match (self.host)(question.operation, &payload) {
            Ok(reply) => {
                let reply =
                    self.replies.alloc(String::from_utf8(reply).map_err(|_| host_error::unreadable())?);
                let document = Document::parse(reply).map_err(|_| host_error::unreadable())?;
                let root = self.documents.alloc(document).root();
                if root.is_object() { Ok(Some(root)) } else { Err(host_error::unreadable()) }
            }
            Err(text) => host_error::failure(question, &text).map_or(Ok(None), Err),
        }
    }
}

impl Cluster for HostCluster<'_, '_> {
    fn get(
        &self,
        resource: &'static Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let question = Question { operation: "get_resource", resource: Some(resource), name: Some(name) };
        let payload = GetResourceRequest {
            api_version: resource.api_version.to_owned(),
            kind: resource.kind.to_owned(),
            name: name.to_owned(),
            namespace: (!namespace.is_empty()).then(|| namespace.to_owned()),
            disable_cache: DISABLE_CACHE,
            field_masks: Some(field_masks(resource)),
        };
        self.call(&question, &payload)
    }

    fn list(&self, listing: &Listing) -> Result<Vec<Json<'_>>, Unanswered> {
        let resource = listing.resource;
        let question = |operation| Question { operation, resource: Some(resource), name: None };
        let (api_version, kind) = (resource.api_version.to_owned(), resource.kind.to_owned());
        // Each distinct selector would start a watch in the policy server that never ends.
        let (label_selector, field_selector, field_masks) = (None, None, Some(field_masks(resource)));
        let list = match listing.namespace.map(str::to_owned) {
            Some(namespace) => self.call(
                &question("list_resources_by_namespace"),
                &ListResourcesByNamespaceRequest {
                    api_version,
                    kind,
                    namespace,
                    label_selector,
                    field_selector,
                    field_masks,
                },
            ),
            None => self.call(
                &question("list_resources_all"),
                &ListAllResourcesRequest { api_version, kind, label_selector, field_selector, field_masks },
            ),
        }?;
        Ok(list.unwrap_or_default().get("items").items().filter(|object| listing.keeps(*object)).collect())
    }

    fn can_i(&self, access: &Access) -> Result<bool, Unanswered> {
        let subject_access_review = SubjectAccessReview {
            user: access.user.to_owned(),
            groups: Some(access.groups.iter().copied().map(str::to_owned).collect()),
            resource_attributes: ResourceAttributes {
                group: Some(String::new()),
                resource: access.resource.to_owned(),
                verb: access.verb.to_owned(),
                namespace: Some(access.namespace.to_owned()),
                ..Default::default()
            },
        };
        let question = Question { operation: "can_i", resource: None, name: None };
        let status =
            self.call(&question, &CanIRequest { subject_access_review, disable_cache: DISABLE_CACHE })?;
        Ok(status.unwrap_or_default().get("allowed").is_true())
    }
}

fn field_masks(resource: &Resource) -> BTreeSet<String> {
    resource.fields.iter().copied().map(str::to_owned).insert_all()
}
