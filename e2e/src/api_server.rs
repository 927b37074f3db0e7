//! kube-apiserver on etcd, with the CRDs of Kubewarden and the add-ons.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::admission::resource_name;
use ureq::Agent;
use ureq::http::{Method, Request};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::programs::{Daemon, Ran, Scratch, feed, free_port, is_listening};

/// The addresses that Services get.
pub const SERVICE_ADDRESSES: &str = "10.0.0.0/24";
const ADMIN_TOKEN: &str = "only-for-this-test";

/// An API server on loopback, which ends with this value.
pub struct ApiServer {
    scratch: Scratch,
    port: u16,
    _servers: [Daemon; 2],
}

/// Requests to the API server as one user.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: String,
    authorization: String,
}

impl ApiServer {
    /// With the CRDs of the folder that `TIDEGATE_CRDS` names.
    pub fn start(scratch: &Scratch) -> Result<Self> {
        let crds =
            PathBuf::from(std::env::var_os("TIDEGATE_CRDS").context("set TIDEGATE_CRDS, or run `make e2e`")?);
        ensure!(crds.is_dir(), "{} is not a folder of CRDs; pass CRDS= to make", crds.display());
        let api = Self::without_crds(scratch)?;
        feed(scratch.command("kubectl create --filename").arg(crds), "")?.output()?;
        scratch.run("kubectl wait --for condition=Established --timeout 120s crd --all")?;
        Ok(api)
    }

    /// With only the kinds that Kubernetes itself has.
    pub fn without_crds(scratch: &Scratch) -> Result<Self> {
        let (store, peer, port) = (free_port()?, free_port()?, free_port()?);
        let (store_url, url) = (format!("http://127.0.0.1:{store}"), url_of(port));
        let etcd = format!(
            "etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls {store_url} --advertise-client-urls {store_url} \
             --listen-peer-urls http://127.0.0.1:{peer}"
        );
        let etcd = scratch.start(&mut scratch.command(&etcd), || is_listening(store))?;

        scratch.write("tokens.csv", format!("{ADMIN_TOKEN},admin,admin,system:masters\n"))?;
        write_kubeconfig(scratch, "admin.kubeconfig", port, ADMIN_TOKEN)?;
        let server = format!(
            "kube-apiserver --etcd-servers {store_url} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {port} \
             --tls-cert-file tls.crt --tls-private-key-file tls.key --token-auth-file tokens.csv --authorization-mode RBAC \
             --service-account-key-file tls.key --service-account-signing-key-file tls.key --service-account-issuer {url} \
             --service-cluster-ip-range {SERVICE_ADDRESSES} --endpoint-reconciler-type none"
        );
        let is_ready = || is_listening(port) && scratch.run("kubectl get --raw /readyz").is_ok();
        let server = scratch.start(&mut scratch.command(&server), is_ready)?;

        for namespace in ["kubewarden", "knative-serving", "shop"] {
            scratch.run(&format!("kubectl create namespace {namespace}"))?;
        }
        scratch.run("kubectl create serviceaccount policy-server --namespace kubewarden")?;
        Ok(Self { scratch: scratch.clone(), port, _servers: [server, etcd] })
    }

    /// Its port on loopback.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Serves a kind whose real CRD is not at hand, with any fields.
    pub fn serve(&self, api_version: &str, kind: &str, is_namespaced: bool) -> Result<()> {
        let (group, version) = api_version.split_once('/').context("a CRD needs a group")?;
        let plural = resource_name(group, kind);
        let anything =
            json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}"), "annotations": {"api-approved.kubernetes.io": "unapproved"}},
            "spec": {
                "group": group, "names": {"kind": kind, "plural": plural},
                "scope": if is_namespaced { "Namespaced" } else { "Cluster" },
                "versions": [{"name": version, "served": true, "storage": true, "schema": anything, "subresources": {"status": {}}}],
            },
        });
        self.apply(&crd.to_string())?.output()?;
        self.scratch.run(&format!("kubectl wait --for condition=Established crd/{plural}.{group}")).map(drop)
    }

    /// Runs kubectl as the administrator, in the namespace `shop`.
    pub fn kubectl(&self, args: &str, input: &str) -> Result<Ran> {
        feed(&mut self.scratch.command(&format!("kubectl {args}")), input)
    }

    /// Runs `kubectl apply`.
    pub fn apply(&self, manifests: &str) -> Result<Ran> {
        self.kubectl("apply --filename -", manifests)
    }

    /// Runs `kubectl get`.
    pub fn get(&self, object: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.kubectl(&format!("get {object} --output json"), "")?.output()?)?)
    }

    /// The items that `kubectl get` lists.
    pub fn list(&self, objects: &str) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.get(objects)?.get_mut("items").map(Value::take).unwrap_or_default())?)
    }

    /// A user who may do anything.
    pub fn admin(&self) -> Result<Client> {
        self.client(ADMIN_TOKEN)
    }

    /// The policy server's ServiceAccount, which also gets `policy-server.kubeconfig`.
    pub fn policy_server_account(&self) -> Result<Client> {
        self.account("policy-server", self.port)
    }

    /// A ServiceAccount of Kubewarden's namespace. It also gets `<name>.kubeconfig`, which leads to `port`.
    pub fn account(&self, name: &str, port: u16) -> Result<Client> {
        let token = self.scratch.run(&format!("kubectl create token {name} --namespace kubewarden"))?;
        write_kubeconfig(&self.scratch, &format!("{name}.kubeconfig"), port, token.trim())?;
        self.client(token.trim())
    }

    fn client(&self, token: &str) -> Result<Client> {
        let roots = RootCerts::new_with_certs(&[Certificate::from_pem(&self.scratch.read("ca.crt")?)?]);
        let config = Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .tls_config(TlsConfig::builder().root_certs(roots).build());
        Ok(Client {
            agent: config.build().into(),
            url: url_of(self.port),
            authorization: format!("Bearer {token}"),
        })
    }
}

impl Client {
    /// The status and body of a GET, or with a body of a POST.
    pub fn send(&self, path: &str, body: Option<&Value>) -> Result<(u16, String)> {
        self.exchange(if body.is_some() { Method::POST } else { Method::GET }, path, body)
    }

    /// The status and body of a PUT.
    pub fn put(&self, path: &str, body: &Value) -> Result<(u16, String)> {
        self.exchange(Method::PUT, path, Some(body))
    }

    fn exchange(&self, method: Method, path: &str, body: Option<&Value>) -> Result<(u16, String)> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", &self.authorization)
            .header("Content-Type", "application/json")
            .body(body.map(Value::to_string).unwrap_or_default())?;
        let mut response = self.agent.run(request)?;
        Ok((response.status().as_u16(), response.body_mut().read_to_string()?))
    }
}

fn url_of(port: u16) -> String {
    format!("https://127.0.0.1:{port}")
}

fn write_kubeconfig(scratch: &Scratch, name: &str, port: u16, token: &str) -> Result<()> {
    let config = json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "test",
        "clusters": [{"name": "test", "cluster": {"server": url_of(port), "certificate-authority": scratch.path("ca.crt")}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "shop"}}],
    });
    scratch.write(name, config.to_string())
}
