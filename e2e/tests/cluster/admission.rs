//! What a user of kubectl sees once the policies are enforced.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::admission::text_at;
use tidegate_e2e::api_server::ApiServer;
use tidegate_e2e::programs::Ran;
use tidegate_e2e::{in_repository, read_documents};

use crate::examples::UNJUDGED;
use crate::{Check, Stage};

const DRY_RUN: &str = "apply --dry-run=server --filename -";
const ACTION: &str = "alb.ingress.kubernetes.io/actions.root";
const CONTROL_PLANE: &str = "kubeadm-control-plane/examples/accepted-three-replicas";
const DISTRIBUTION: &str = "resource-distribution/examples/accepted-config-map";
const POLICY: &str = "webhook-safety/examples/rejected-policy-with-match-labels";

pub(crate) const CHECKS: &[Check<Stage>] = &[
    ("Cluster API is refused, warned and mutated", cluster_api),
    ("kubectl scale is refused or allowed by a lookup", scale),
    ("OpenKruise is refused and warned, and asks what the author may do", kruise),
    ("Gardener's rules refuse, warn and mutate a Kubewarden policy", gardener),
    ("Argo Rollouts is refused and warned", argo_rollouts),
    ("a sync in mid-canary keeps its weights", sync_in_mid_canary),
    ("renaming a Service in Rollout and Ingress passes a dry run", renamed_service),
    ("Knative is refused, warned and mutated", knative),
    ("a faulty object can still be deleted", deletion),
    ("the policy server can read no more than the chart grants", least_privilege),
];

/// Stores what the policies would refuse, and what they look up.
pub(crate) fn prepare(api: &ApiServer) -> Result<()> {
    let held = json!({"finalizers": ["example.com/hold"]});
    let faulty_control_plane =
        example(CONTROL_PLANE, "faulty", &json!({"metadata": held, "spec": {"replicas": 2}}))?;
    let faulty_distribution =
        example(DISTRIBUTION, "faulty", &json!({"metadata": held, "spec": {"resource": {"kind": "Pod"}}}))?;
    let faulty_route =
        route("faulty", 50).replace("metadata: {", "metadata: {finalizers: [example.com/hold], ");
    let stored_policy = example(POLICY, "stored", &json!({}))?;
    let config = |name, data| {
        format!(
            "---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}, namespace: knative-serving}}, data: {data}}}\n"
        )
    };
    let faulty = [faulty_control_plane, faulty_distribution, faulty_route, stored_policy];
    api.kubectl(&format!("apply {UNJUDGED} --filename -"), &faulty.concat())?.output()?;
    api.kubectl(
        &format!("--namespace knative-serving create {UNJUDGED} --filename -"),
        &(config("config-network", "{}") + &config("config-domain", "{example.com: ''}")),
    )?
    .output()?;
    api.kubectl("create clusterrole distributor --verb create,get --resource resourcedistributions", "")?
        .output()?;
    api.kubectl("create clusterrolebinding dana --clusterrole distributor --user dana", "")?
        .output()
        .map(drop)
}

/// The object of an example, under another name and after a merge patch.
fn example(folder: &str, name: &str, patch: &Value) -> Result<String> {
    let mut object = read_documents::<Value>(&in_repository(format!("policies/{folder}/manifest.yaml")))?
        .into_iter()
        .next()
        .unwrap_or_default();
    json_patch::merge(&mut object, &json!({"metadata": {"name": name, "namespace": null}}));
    json_patch::merge(&mut object, patch);
    Ok(format!("---\n{}", tidegate_yaml::to_string(&object)?))
}

fn refused(ran: Ran, words: &str) -> Result<()> {
    let Ran { succeeded, out, err } = ran;
    ensure!(
        !succeeded && err.contains("denied the request") && err.contains(words),
        "not refused for {words}: {out}{err}"
    );
    Ok(())
}

fn warned(ran: Ran, words: &str) -> Result<()> {
    let Ran { succeeded, out, err } = ran;
    ensure!(
        succeeded && err.lines().any(|line| line.starts_with("Warning: ") && line.contains(words)),
        "not warned of {words}: {out}{err}"
    );
    Ok(())
}

fn stored(api: &ApiServer, object: &str, pointer: &str, expected: &Value) -> Result<()> {
    let object = api.get(object)?;
    ensure!(object.pointer(pointer) == Some(expected), "{pointer} is not {expected}: {object:#}");
    Ok(())
}

fn cluster_api(Stage { api, .. }: &Stage) -> Result<()> {
    let apply = |spec: Value| api.apply(&example(CONTROL_PLANE, "main", &json!({"spec": spec}))?);
    refused(apply(json!({"replicas": 2}))?, "spec.replicas")?;
    apply(json!({"version": "1.33.0"}))?.output()?;
    stored(api, "kubeadmcontrolplane/main", "/spec/version", &json!("v1.33.0"))?;
    refused(apply(json!({"version": "v1.35.0"}))?, "spec.version")?;
    warned(
        apply(json!({"machineNaming": {"template": "{{ .cluster.name | lower }}-{{ .random }}"}}))?,
        "spec.machineNaming.template",
    )
}

fn scale(Stage { api, .. }: &Stage) -> Result<()> {
    let external = json!({"local": null, "external": {"endpoints": ["https://etcd.example.com"], "caFile": "ca", "certFile": "crt", "keyFile": "key"}});
    api.apply(&example(CONTROL_PLANE, "stacked", &json!({}))?)?.output()?;
    api.apply(&example(
        CONTROL_PLANE,
        "external",
        &json!({"spec": {"kubeadmConfigSpec": {"clusterConfiguration": {"etcd": external}}}}),
    )?)?
    .output()?;
    let scale = |name: &str, replicas: u8| {
        api.kubectl(&format!("scale kubeadmcontrolplane/{name} --replicas {replicas}"), "")
    };
    refused(scale("stacked", 4)?, "stacked etcd")?;
    refused(scale("stacked", 0)?, "spec.replicas")?;
    scale("stacked", 5)?.output()?;
    scale("external", 4)?.output()?;
    stored(api, "kubeadmcontrolplane/external", "/spec/replicas", &json!(4))
}

fn kruise(Stage { api, .. }: &Stage) -> Result<()> {
    let with = |resource: Value| example(DISTRIBUTION, "settings", &json!({"spec": {"resource": resource}}));
    refused(api.apply(&with(json!({"data": {"a key": "x"}}))?)?, "spec.resource.data[a key]")?;
    refused(
        api.kubectl("create --as dana --validate=false --filename -", &with(json!({}))?)?,
        "`dana` may not create configmaps in namespace `shop`",
    )?;
    warned(
        api.apply(&with(json!({"metadata": {"resourceVersion": "7"}}))?)?,
        "spec.resource.metadata.resourceVersion",
    )
}

fn gardener(Stage { api, .. }: &Stage) -> Result<()> {
    let excluded =
        json!({"metadata": {"labels": {"remediation.webhook.shoot.gardener.cloud/exclude": "true"}}});
    refused(api.apply(&example(POLICY, "excluded", &excluded)?)?, "fails closed on pods")?;
    warned(api.kubectl("label clusteradmissionpolicy/stored team=a", "")?, "fails closed on pods")?;
    warned(api.apply(&example(POLICY, "repaired", &json!({}))?)?, "spec.namespaceSelector: changed")?;
    stored(
        api,
        "clusteradmissionpolicy/repaired",
        "/spec/namespaceSelector/matchExpressions/1/values",
        &json!(["kube-system"]),
    )
}

fn rollout(name: &str, stable: &str, routing: &str) -> String {
    format!(
        "---\n{{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {{name: {name}}}, \
         spec: {{selector: {{matchLabels: {{app: {name}}}}}, \
         template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{containers: [{{name: app, image: 'app:1'}}]}}}}, \
         strategy: {{canary: {{stableService: {stable}, canaryService: canary, trafficRouting: {routing}}}}}}}}}\n"
    )
}

fn ingress(name: &str, service: &str, port: &str, annotations: &Value) -> String {
    format!(
        "---\n{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: {name}, annotations: {annotations}}}, \
         spec: {{rules: [{{http: {{paths: [{{path: /, pathType: Prefix, backend: {{service: {{name: {service}, port: {port}}}}}}}]}}}}]}}}}\n"
    )
}

fn alb_ingress(name: &str, mut annotations: Value) -> String {
    json_patch::merge(&mut annotations, &json!({"kubernetes.io/ingress.class": "alb"}));
    ingress(name, "root", "{name: use-annotation}", &annotations)
}

fn argo_rollouts(Stage { api, .. }: &Stage) -> Result<()> {
    refused(
        api.apply(&rollout("same", "canary", "{nginx: {stableIngress: any}}"))?,
        "spec.strategy.canary.stableService",
    )?;
    warned(api.apply(&rollout("early", "stable", "{nginx: {stableIngress: missing}}"))?, "`missing`")?;
    refused(api.apply(&alb_ingress("broken", json!({ACTION: r#"{"type": "forward"}"#})))?, ACTION)
}

fn sync_in_mid_canary(Stage { api, .. }: &Stage) -> Result<()> {
    let weights = |canary: u8| {
        let group = |name, weight| json!({"serviceName": name, "servicePort": "80", "weight": weight});
        json!({"type": "forward", "forwardConfig": {"targetGroups": [group("canary", canary), group("stable", 100 - canary)]}}).to_string()
    };
    let record = json!({"web": [ACTION]}).to_string();
    let in_git = alb_ingress("edge", json!({ACTION: weights(0)}));
    api.apply(
        &(in_git.clone()
            + &rollout("web", "stable", "{alb: {ingress: edge, rootService: root, servicePort: 80}}")),
    )?
    .output()?;

    let as_controller = "replace --as system:serviceaccount:argo-rollouts:argo-rollouts --as-group system:masters --filename -";
    api.kubectl(
        as_controller,
        &alb_ingress(
            "edge",
            json!({ACTION: weights(40), "rollouts.argoproj.io/managed-alb-annotations": record}),
        ),
    )?
    .output()?;
    warned(api.kubectl("replace --filename -", &in_git)?, "`web`")?;
    stored(
        api,
        "ingress/edge",
        &format!("/metadata/annotations/{}", ACTION.replace('/', "~1")),
        &json!(weights(40)),
    )
}

fn renamed_service(Stage { api, .. }: &Stage) -> Result<()> {
    let commit = |service| {
        ingress("public", service, "{number: 80}", &json!({}))
            + &rollout("store", service, "{nginx: {stableIngress: public}}")
    };
    api.apply(&commit("old-name"))?.output()?;
    warned(api.kubectl(DRY_RUN, &commit("new-name"))?, "`new-name`")
}

fn route(name: &str, percent: u8) -> String {
    format!(
        "---\n{{apiVersion: serving.knative.dev/v1, kind: Route, metadata: {{name: {name}}}, spec: {{traffic: [{{configurationName: app, percent: {percent}}}]}}}}\n"
    )
}

fn knative(Stage { api, .. }: &Stage) -> Result<()> {
    refused(api.apply(&route("split", 99))?, "spec.traffic")?;
    api.kubectl("create service externalname taken --external-name example.com", "")?.output()?;
    refused(api.apply(&route("taken", 100))?, "`taken`")?;
    warned(api.apply(&route("hello", 100))?, "hello.shop.example.com")?;
    stored(api, "routes.serving.knative.dev/hello", "/spec/traffic/0/latestRevision", &json!(true))
}

fn deletion(Stage { api, .. }: &Stage) -> Result<()> {
    for object in
        ["kubeadmcontrolplane/faulty", "resourcedistribution/faulty", "routes.serving.knative.dev/faulty"]
    {
        refused(api.kubectl(&format!("label {object} team=a"), "")?, "spec.")?;
        api.kubectl(&format!("delete {object} --wait=false"), "")?.output()?;
        ensure!(!text_at(&api.get(object)?, "/metadata/deletionTimestamp").is_empty());
        api.kubectl(
            &format!(r#"patch {object} --type merge --patch {{"metadata":{{"finalizers":null}}}}"#),
            "",
        )?
        .output()?;
        ensure!(
            api.kubectl(&format!("get {object} --ignore-not-found"), "")?.output()?.is_empty(),
            "{object} is still there"
        );
    }
    Ok(())
}

fn least_privilege(Stage { api, .. }: &Stage) -> Result<()> {
    let account = api.policy_server_account()?;
    let status = |path: &str| {
        Ok::<_, anyhow::Error>(account.send(&format!("/api/v1/namespaces/knative-serving/{path}"), None)?.0)
    };
    ensure!(
        [
            status("configmaps/config-network")?,
            status("configmaps/other")?,
            status("configmaps")?,
            status("secrets/any")?
        ] == [200, 403, 403, 403]
    );
    Ok(())
}
