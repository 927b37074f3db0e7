//! kube-apiserver on etcd, with the CRDs of Kubewarden and the add-ons.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_e2e::programs::{Daemon, Ran, Scratch, feed, free_port, is_listening};
use ureq::Agent;
use ureq::http::{Method, Request};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

const ADMIN_TOKEN: &str = "only-for-this-test";

pub(crate) struct ApiServer {
    scratch: Scratch,
    url: String,
    _servers: [Daemon; 2],
}

/// Requests to the API server as one user.
#[derive(Clone)]
pub(crate) struct Client {
    agent: Agent,
    url: String,
    authorization: String,
}

impl ApiServer {
    pub(crate) fn start(scratch: &Scratch) -> Result<Self> {
        let crds =
            PathBuf::from(std::env::var_os("TIDEGATE_CRDS").context("set TIDEGATE_CRDS, or run `make e2e`")?);
        ensure!(crds.is_dir(), "{} is not a folder of CRDs; pass CRDS= to make", crds.display());
        let (store, peer, port) = (free_port()?, free_port()?, free_port()?);
        let (store_url, url) = (format!("http://127.0.0.1:{store}"), format!("https://127.0.0.1:{port}"));
        let etcd = format!(
            "etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls {store_url} --advertise-client-urls {store_url} \
             --listen-peer-urls http://127.0.0.1:{peer}"
        );
        let etcd = scratch.start(&mut scratch.command(&etcd), || is_listening(store))?;

        scratch.write("tokens.csv", format!("{ADMIN_TOKEN},admin,admin,system:masters\n"))?;
        write_kubeconfig(scratch, "admin.kubeconfig", &url, ADMIN_TOKEN)?;
        let server = format!(
            "kube-apiserver --etcd-servers {store_url} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {port} \
             --tls-cert-file tls.crt --tls-private-key-file tls.key --token-auth-file tokens.csv --authorization-mode RBAC \
             --service-account-key-file tls.key --service-account-signing-key-file tls.key --service-account-issuer {url} \
             --service-cluster-ip-range 10.0.0.0/24 --endpoint-reconciler-type none"
        );
        let is_ready = || is_listening(port) && scratch.run("kubectl get --raw /readyz").is_ok();
        let server = scratch.start(&mut scratch.command(&server), is_ready)?;

        feed(scratch.command("kubectl create --filename").arg(crds), "")?.output()?;
        scratch.run("kubectl wait --for condition=Established --timeout 120s crd --all")?;
        for namespace in ["kubewarden", "knative-serving", "shop"] {
            scratch.run(&format!("kubectl create namespace {namespace}"))?;
        }
        scratch.run("kubectl create serviceaccount policy-server --namespace kubewarden")?;
        Ok(Self { scratch: scratch.clone(), url, _servers: [server, etcd] })
    }

    /// Runs kubectl as the administrator, in the namespace `shop`.
    pub(crate) fn kubectl(&self, args: &str, input: &str) -> Result<Ran> {
        feed(&mut self.scratch.command(&format!("kubectl {args}")), input)
    }

    pub(crate) fn apply(&self, manifests: &str) -> Result<Ran> {
        self.kubectl("apply --filename -", manifests)
    }

    pub(crate) fn get(&self, object: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.kubectl(&format!("get {object} --output json"), "")?.output()?)?)
    }

    pub(crate) fn admin(&self) -> Result<Client> {
        self.client(ADMIN_TOKEN)
    }

    /// The policy server's ServiceAccount, which also gets `policy-server.kubeconfig`.
    pub(crate) fn policy_server_account(&self) -> Result<Client> {
        let token = self.scratch.run("kubectl create token policy-server --namespace kubewarden")?;
        write_kubeconfig(&self.scratch, "policy-server.kubeconfig", &self.url, token.trim())?;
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
            url: self.url.clone(),
            authorization: format!("Bearer {token}"),
        })
    }
}

impl Client {
    /// The status and body of a GET, or with a body of a POST.
    pub(crate) fn send(&self, path: &str, body: Option<&Value>) -> Result<(u16, String)> {
        self.exchange(if body.is_some() { Method::POST } else { Method::GET }, path, body)
    }

    /// The status and body of a PUT.
    pub(crate) fn put(&self, path: &str, body: &Value) -> Result<(u16, String)> {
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

fn write_kubeconfig(scratch: &Scratch, name: &str, url: &str, token: &str) -> Result<()> {
    let config = json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "test",
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": scratch.path("ca.crt")}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "shop"}}],
    });
    scratch.write(name, config.to_string())
}
