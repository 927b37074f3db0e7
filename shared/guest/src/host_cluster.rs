//! A [`Cluster`] that asks Kubewarden's host.

use serde::Serialize;
use tidegate_rules::cluster::{Access, Listing, Resource, Unanswered};
use tidegate_rules::{Cluster, Document, Json};
use typed_arena::Arena;

use crate::host_error::{self, Question};

/// Makes a host call in the namespace `kubernetes`: an operation and its payload, to a reply or an
/// error's text.
pub type HostCall<'h> = dyn Fn(&str, &[u8]) -> Result<Vec<u8>, String> + 'h;

/// The arenas keep every reply until the request is answered, so that rules can borrow from them.
pub(crate) struct HostCluster<'h, 't> {
    pub(crate) host: &'h HostCall<'h>,
    pub(crate) replies: &'t Arena<String>,
    pub(crate) documents: &'h Arena<Document<'t>>,
}

/// The payload of a get or a list. Escaping text costs a tenth of a request that makes several
/// lookups, so only the user's is escaped. The rest is the project's own, and needs none.
fn read_payload(
    resource: &Resource,
    namespace: Option<&str>,
    name: Option<&str>,
) -> serde_json::Result<Vec<u8>> {
    let mut payload = Vec::with_capacity(1024);
    let mut write = |pieces: &[&str]| pieces.iter().for_each(|piece| payload.extend(piece.as_bytes()));
    write(&[
        r#"{"api_version":""#,
        resource.api_version,
        r#"","kind":""#,
        resource.kind,
        r#"","field_masks":["#,
    ]);
    for (index, mask) in resource.fields.iter().enumerate() {
        write(&[if index == 0 { "\"" } else { ",\"" }, mask, "\""]);
    }
    write(&["]"]);
    for (field, value) in [(r#","namespace":"#, namespace), (r#","disable_cache":false,"name":"#, name)] {
        if let Some(value) = value {
            payload.extend(field.as_bytes());
            serde_json::to_writer(&mut payload, value)?;
        }
    }
    payload.push(b'}');
    Ok(payload)
}

#[derive(Serialize)]
struct CanI<'q> {
    subject_access_review: AccessReview<'q>,
    disable_cache: bool,
}

#[derive(Serialize)]
struct AccessReview<'q> {
    user: &'q str,
    groups: &'q [&'q str],
    resource_attributes: ResourceAttributes<'q>,
}

#[derive(Serialize)]
struct ResourceAttributes<'q> {
    group: &'q str,
    resource: &'q str,
    verb: &'q str,
    namespace: &'q str,
}

impl HostCluster<'_, '_> {
    /// The reply, or `None` if the host says that there is no such object or kind.
    fn call(
        &self,
        question: &Question,
        payload: serde_json::Result<Vec<u8>>,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let payload = payload.map_err(|_| host_error::unreadable())?;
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
        self.call(&question, read_payload(resource, Some(namespace), Some(name)))
    }

    fn list(&self, listing: &Listing) -> Result<Vec<Json<'_>>, Unanswered> {
        let operation =
            if listing.namespace.is_some() { "list_resources_by_namespace" } else { "list_resources_all" };
        let question = Question { operation, resource: Some(listing.resource), name: None };
        let list = self.call(&question, read_payload(listing.resource, listing.namespace, None))?;
        Ok(list.unwrap_or_default().get("items").items().filter(|object| listing.keeps(*object)).collect())
    }

    fn can_i(
        &self,
        &Access { user, groups, verb, resource, namespace }: &Access,
    ) -> Result<bool, Unanswered> {
        let resource_attributes = ResourceAttributes { group: "", resource, verb, namespace };
        let payload = CanI {
            subject_access_review: AccessReview { user, groups, resource_attributes },
            disable_cache: false,
        };
        let status = self.call(
            &Question { operation: "can_i", resource: None, name: None },
            serde_json::to_vec(&payload),
        )?;
        Ok(status.unwrap_or_default().get("allowed").is_true())
    }
}
