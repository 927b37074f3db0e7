//! Stands in for Kubewarden's policy server where that is not installed: the test host behind HTTPS.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::{plural, text_at};
use tidegate_e2e::api_server::Client;
use tidegate_e2e::host::{Guest, Module};
use tidegate_e2e::policy_server::module_name;
use tidegate_e2e::session::{Backend, Read};
use tiny_http::{Request, Response, Server, SslConfig};

use crate::Stage;

/// Serves the modules that it pulls, until the test ends. Lookups go to the API server as `account`.
pub(crate) fn serve(
    Stage { registry, scratch, .. }: &Stage,
    policies: &[Value],
    account: Client,
    port: u16,
) -> Result<()> {
    let mut routes = HashMap::new();
    for policy in policies {
        let module = registry.pull(&Entry::named(module_name(policy))?, scratch)?;
        routes.insert(
            format!("/validate/{}", text_at(policy, "/metadata/name")),
            (module, json!(policy.pointer("/spec/settings"))),
        );
    }
    let tls = SslConfig { certificate: scratch.read("tls.crt")?, private_key: scratch.read("tls.key")? };
    let server = Server::https(("127.0.0.1", port), tls).map_err(|error| anyhow!(error))?;
    let cluster = Arc::new(Lookups(account));
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let response = match answer(&mut request, &routes, cluster.clone()) {
                Ok(review) => Response::from_data(review.to_string()),
                Err(error) => Response::from_data(format!("{error:#}")).with_status_code(500),
            };
            _ = request.respond(response);
        }
    });
    Ok(())
}

fn answer(
    http: &mut Request,
    routes: &HashMap<String, (Module, Value)>,
    cluster: Arc<Lookups>,
) -> Result<Value> {
    let (module, settings) =
        http.url().split('?').next().and_then(|path| routes.get(path)).context("no such policy")?;
    let review: Value = serde_json::from_reader(http.as_reader())?;
    let request = review.get("request").context("no request")?;
    let response =
        module.validate(request, settings, &module.session(cluster))?.admission_response(request)?;
    Ok(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}))
}

/// Answers lookups from the API server, in the words of the policy server.
struct Lookups(Client);

impl Lookups {
    /// The reply, `None` for a 404, or the policy server's text for any other error.
    fn ask(&self, path: &str, body: Option<&Value>) -> Result<Option<Value>, String> {
        match self.0.send(path, body).map_err(|error| format!("ServiceError: {error}"))? {
            (200 | 201, reply) => serde_json::from_str(&reply).map_err(|error| error.to_string()),
            (404, _) => Ok(None),
            (code, reply) => Err(format!("ApiError: {} (Status {{ code: {code} }})", reply.trim())),
        }
    }

    fn read(&self, read: &Read) -> Result<Option<Value>, String> {
        let root = if read.api_version.contains('/') { "apis" } else { "api" };
        let namespace = read.namespace.as_ref().map(|name| format!("/namespaces/{name}")).unwrap_or_default();
        let name = read.name.as_ref().map(|name| format!("/{name}")).unwrap_or_default();
        self.ask(&format!("/{root}/{}{namespace}/{}{name}", read.api_version, plural(&read.kind)), None)
    }
}

impl Backend for Lookups {
    fn get(&self, read: &Read) -> Result<Value, String> {
        self.read(read)?.ok_or_else(|| read.not_found())
    }

    fn list(&self, read: &Read) -> Result<Vec<Value>, String> {
        let items = self.read(read)?.and_then(|list| list.get("items")?.as_array().cloned());
        items.ok_or_else(|| format!("Cannot find resource {}/{}", read.api_version, read.kind))
    }

    fn can_i(&self, review: &Value) -> Result<bool, String> {
        let spec = json!({"user": review.get("user"), "groups": review.get("groups"), "resourceAttributes": review.get("resource_attributes")});
        let reply =
            self.ask("/apis/authorization.k8s.io/v1/subjectaccessreviews", Some(&json!({"spec": spec})))?;
        Ok(reply.is_some_and(|reply| reply.pointer("/status/allowed") == Some(&json!(true))))
    }
}
