//! Kubewarden's controller, with what its own charts would install around it.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tidegate_e2e::policy_server;
use tidegate_e2e::programs::{Daemon, Scratch, free_port, is_listening, wait_until};

use crate::Stage;

const SERVICE: &str = "kubewarden-controller-webhook-service";
/// Where the controller looks for its certificate, under `TMPDIR`.
const CERTIFICATES: &str = "k8s-webhook-server/serving-certs";

/// Starts it, and the Kubernetes controllers that make Pods of its Deployments.
pub(super) fn start(stage: &Stage) -> Result<[Daemon; 2]> {
    let Stage { api, scratch, .. } = stage;
    for kind in ["AdmissionPolicy", "AdmissionPolicyGroup"] {
        api.serve("policies.kubewarden.io/v1", kind, true)?;
    }
    make_certificates(stage)?;
    let mut kubernetes = scratch.command(
        "kube-controller-manager --kubeconfig admin.kubeconfig --secure-port 0 --leader-elect=false \
         --controllers deployment,replicaset,clusterrole-aggregation",
    );
    let kubernetes = scratch.start(&mut kubernetes, || true)?;

    let port = free_port()?;
    let mut kubewarden = scratch.command(&format!(
        "controller --deployments-namespace kubewarden --webhook-server-port {port} --metrics-bind-address 0 \
         --health-probe-bind-address 0 --always-accept-admission-reviews-on-deployments-namespace"
    ));
    let kubewarden = scratch.start(kubewarden.env("TMPDIR", scratch.path("")), || is_listening(port))?;
    register_webhooks(stage, port)?;
    add_default_server(stage)?;
    add_workloads(stage)?;
    Ok([kubewarden, kubernetes])
}

/// The authority that signs the policy servers' certificates, and the certificate of the controller's webhook.
fn make_certificates(Stage { scratch, .. }: &Stage) -> Result<()> {
    std::fs::create_dir_all(scratch.path(CERTIFICATES))?;
    for line in [
        "openssl ecparam -name prime256v1 -genkey -noout -out kubewarden.key",
        "openssl req -x509 -key kubewarden.key -subj /CN=kubewarden -out kubewarden.crt",
        "kubectl create secret generic kubewarden-ca --namespace kubewarden --from-file ca.crt=kubewarden.crt --from-file ca.key=kubewarden.key",
        &format!(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=controller -keyout {CERTIFICATES}/tls.key -out {CERTIFICATES}/tls.crt \
             -CA ca.crt -CAkey ca.key -addext subjectAltName=DNS:{SERVICE}.kubewarden.svc -addext basicConstraints=CA:FALSE"
        ),
    ] {
        scratch.run(line)?;
    }
    Ok(())
}

/// These webhooks add the finalizers, and refuse what Kubewarden does not allow, such as a return to monitor mode.
fn register_webhooks(Stage { api, scratch, .. }: &Stage, port: u16) -> Result<()> {
    scratch
        .run(&format!("kubectl create service clusterip {SERVICE} --namespace kubewarden --tcp {port}"))?;
    let authority = BASE64_STANDARD.encode(scratch.read("ca.crt")?);
    for (verb, adjective) in [("mutate", "Mutating"), ("validate", "Validating")] {
        let webhook = |(kind, resource): (&str, &str)| {
            let path = format!("/{verb}-policies-kubewarden-io-v1-{kind}");
            json!({
                "name": format!("{verb}.{kind}.kb.io"),
                "clientConfig": {"service": {"name": SERVICE, "namespace": "kubewarden", "port": port, "path": path}, "caBundle": authority},
                "rules": [{"apiGroups": ["policies.kubewarden.io"], "apiVersions": ["v1"], "resources": [resource], "operations": ["CREATE", "UPDATE"]}],
                "admissionReviewVersions": ["v1"], "sideEffects": "None",
            })
        };
        let kinds =
            [("clusteradmissionpolicy", "clusteradmissionpolicies"), ("policyserver", "policyservers")];
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": format!("{adjective}WebhookConfiguration"),
            "metadata": {"name": format!("kubewarden-controller-{}-webhook-configuration", adjective.to_lowercase())},
            "webhooks": kinds.into_iter().map(webhook).collect::<Value>(),
        });
        api.apply(&configuration.to_string())?.output()?;
    }
    Ok(())
}

/// The chart takes the image and the registry's settings from this server.
fn add_default_server(Stage { api, scratch, registry }: &Stage) -> Result<()> {
    let image = image(scratch, "policy-server")?;
    let server = json!({
        "apiVersion": "policies.kubewarden.io/v1", "kind": "PolicyServer", "metadata": {"name": "default"},
        "spec": {"image": image, "replicas": 1, "serviceAccountName": "policy-server", "insecureSources": [registry.host]},
    });
    let is_defaulted = |object: String| object.contains("kubewarden.io/finalizer");
    let dry_run =
        || api.kubectl("create --dry-run=server --output json --filename -", &server.to_string())?.output();
    wait_until(|| dry_run().is_ok_and(is_defaulted))?;
    api.apply(&server.to_string())?.output().map(drop)
}

/// `tidegate doctor` knows Kubewarden by these two. Neither makes a Pod.
fn add_workloads(Stage { scratch, .. }: &Stage) -> Result<()> {
    let (controller, scanner) = (image(scratch, "controller")?, image(scratch, "audit-scanner")?);
    for line in [
        &format!("create deployment controller --replicas 0 --image {controller}"),
        &format!("create cronjob audit-scanner --schedule @yearly --image {scanner}"),
        "set serviceaccount cronjob/audit-scanner audit-scanner",
        "label deployment/controller app.kubernetes.io/component=controller",
        "label deployment/controller cronjob/audit-scanner app.kubernetes.io/part-of=kubewarden",
    ] {
        scratch.run(&format!("kubectl --namespace kubewarden {line}"))?;
    }
    Ok(())
}

/// An image that nothing pulls, with the version of the programs on PATH.
fn image(scratch: &Scratch, program: &str) -> Result<String> {
    let version = policy_server::version(scratch)?;
    Ok(format!("registry.test/{program}:v{}", version.rsplit(' ').next().unwrap_or_default()))
}
