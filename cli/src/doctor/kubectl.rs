//! The two things that are asked of the cluster: to read a path, and to say who may do what.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::needs::Access;
use super::program;

pub(super) struct Kubectl<'a> {
    pub(super) context: Option<&'a str>,
    pub(super) timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ServiceAccount<'a> {
    pub(super) namespace: &'a str,
    pub(super) name: &'a str,
}

#[derive(Deserialize)]
struct List<T> {
    items: Vec<T>,
}

#[derive(Deserialize)]
struct Review {
    status: Decision,
}

#[derive(Deserialize)]
struct Decision {
    allowed: bool,
}

impl Kubectl<'_> {
    pub(super) fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let read = || anyhow::Ok(serde_json::from_str(&self.run(&["get", "--raw", path], "")?)?);
        read().with_context(|| format!("cannot read `{path}` from the cluster"))
    }

    pub(super) fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>> {
        Ok(self.get::<List<T>>(path)?.items)
    }

    /// Whether each account has each access, in one call. The API server stores no review.
    pub(super) fn allows(&self, questions: &[(ServiceAccount, Access)]) -> Result<Vec<bool>> {
        let reviews: String =
            questions.iter().map(|&(account, access)| review(account, access).to_string() + "\n").collect();
        let output = self.run(&["create", "--validate=false", "--output=json", "--filename=-"], &reviews)?;
        let answers = serde_json::Deserializer::from_str(&output).into_iter::<Review>();
        let allowed: Vec<_> = answers.map(|review| Ok(review?.status.allowed)).collect::<Result<_>>()?;
        ensure!(
            allowed.len() == questions.len(),
            "{} of {} reviews came back",
            allowed.len(),
            questions.len()
        );
        Ok(allowed)
    }

    fn run(&self, args: &[&str], input: &str) -> Result<String> {
        let mut kubectl = Command::new("kubectl");
        kubectl.args(args).args(self.context.map(|context| format!("--context={context}")));
        program::run(&mut kubectl, input, self.timeout)
            .map_err(|failure| anyhow!(failure.described("kubectl")))
    }
}

/// With no namespace, a review asks about all of them.
fn review(ServiceAccount { namespace, name }: ServiceAccount, access: Access) -> Value {
    json!({
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SubjectAccessReview",
        "spec": {
            "user": format!("system:serviceaccount:{namespace}:{name}"),
            "groups": ["system:authenticated", "system:serviceaccounts", format!("system:serviceaccounts:{namespace}")],
            "resourceAttributes": {
                "verb": access.verb,
                "group": access.resource.group,
                "resource": access.resource.plural,
                "name": access.name,
            },
        },
    })
}
