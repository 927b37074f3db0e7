//! Shorthand for this crate's tests. Values are leaked, so that a table row can be one expression.

use std::cell::RefCell;

use crate::cluster::{Access, Listing, Resource, Unanswered};
use crate::kube::ObjectMeta;
use crate::{Cluster, Document, Findings, Json, Patch};

fn leaked(json: String) -> Json<'static> {
    Box::leak(Box::new(Document::parse(json.leak()).unwrap())).root()
}

/// One YAML value.
pub(crate) fn yaml(text: &str) -> Json<'static> {
    leaked(tidegate_yaml::from_str::<serde_json::Value>(text).unwrap().to_string())
}

/// The object after its edits.
pub(crate) fn edited(patch: &Patch) -> Json<'static> {
    leaked(serde_json::to_string(patch).unwrap())
}

/// Each finding of a check, as `path: message`.
pub(crate) fn messages<T>(check: impl FnOnce(&mut Findings) -> T) -> Vec<String> {
    let mut findings = Findings::keeping(usize::MAX);
    check(&mut findings);
    findings.kept().iter().map(|finding| format!("{}: {}", finding.path, finding.message)).collect()
}

/// A cluster of one namespace, in which nobody may do anything, that notes each question.
pub(crate) struct FakeCluster {
    objects: Option<Json<'static>>,
    calls: RefCell<Vec<String>>,
}

impl FakeCluster {
    /// Holds the objects of a YAML list.
    pub(crate) fn of(objects: &str) -> Self {
        Self { objects: Some(yaml(objects)), calls: RefCell::default() }
    }

    pub(crate) fn failing() -> Self {
        Self { objects: None, calls: RefCell::default() }
    }

    pub(crate) fn calls(&self) -> Vec<String> {
        self.calls.borrow().clone()
    }

    fn of_kind(
        &self,
        kind: &'static str,
        call: String,
    ) -> Result<impl Iterator<Item = Json<'static>>, Unanswered> {
        self.calls.borrow_mut().push(call);
        let objects =
            self.objects.ok_or(Unanswered::Failed { cause: "unreachable".into(), remedy: "retry".into() })?;
        Ok(objects.items().filter(move |object| object.get("kind").text() == kind))
    }
}

impl Cluster for FakeCluster {
    fn get(
        &self,
        resource: &'static Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Json<'_>>, Unanswered> {
        let mut objects = self.of_kind(resource.kind, format!("get {} {namespace}/{name}", resource.kind))?;
        Ok(objects.find(|object| ObjectMeta::of(*object).name() == name))
    }

    fn list(&self, listing: &Listing) -> Result<Vec<Json<'_>>, Unanswered> {
        let kind = listing.resource.kind;
        Ok(self.of_kind(kind, format!("list {kind}"))?.filter(|object| listing.keeps(*object)).collect())
    }

    fn can_i(&self, access: &Access) -> Result<bool, Unanswered> {
        self.of_kind("", format!("can-i {} {}", access.verb, access.namespace)).map(|_| false)
    }
}
