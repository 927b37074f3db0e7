//! The chart's values.

use serde_json::json;

use super::cluster::{Cluster, REGISTRY, controller};

#[test]
fn they_name_all_that_the_chart_would_look_up() {
    let mut values = Cluster::fresh().values(&format!("--registry {REGISTRY} --tag 1.10"));
    let add_ons = values.as_object_mut().unwrap().remove("addOns").unwrap();
    assert!(
        add_ons.as_object().unwrap().values().all(|add_on| *add_on == json!({"enabled": true})),
        "{add_ons}"
    );
    let expected = json!({
        "registry": REGISTRY,
        "tag": "1.10",
        "kubewarden": {"namespace": "kw", "auditScannerServiceAccount": "scanner"},
        "policyServer": {"create": true, "image": "images.test/kw/policy-server:v1.35.1"},
        "policies": {"webhook-safety": {"settings": {"profile": "kubernetes"}}},
    });
    assert_eq!(values, expected);
}

#[test]
fn argo_cd_is_not_argo_rollouts() {
    let mut cluster = Cluster::fresh();
    cluster.served.insert("argoproj.io/v1alpha1".to_owned(), vec!["applications".to_owned()]);
    assert_eq!(cluster.values("")["addOns"]["argo-rollouts"], json!({"enabled": false}));
}

#[test]
fn webhook_safety_outlives_its_add_on() {
    let mut cluster = Cluster::fresh();
    cluster.remove_group("gardener.cloud");
    let values = cluster.values("");
    assert_eq!(values["addOns"]["gardener"], json!({"enabled": false}));
    assert_eq!(
        values["policies"],
        json!({"webhook-safety": {"enabled": true, "settings": {"profile": "kubernetes"}}})
    );
    cluster.shoot_info.push(json!({}));
    assert_eq!(cluster.values("")["policies"], json!({"webhook-safety": {"enabled": true}}));
}

#[test]
fn a_policy_with_nothing_to_match_is_off() {
    let mut cluster = Cluster::fresh();
    cluster.served.remove("networking.k8s.io/v1");
    let values = cluster.values("");
    assert_eq!(values["addOns"]["argo-rollouts"], json!({"enabled": true}));
    assert_eq!(values["policies"]["alb-annotations"], json!({"enabled": false}));
}

#[test]
fn the_image_follows_the_controller_if_no_server_suits_it() {
    let mut cluster = Cluster::fresh();
    cluster.deployments = vec![controller("mirror.test/kubewarden/kubewarden-controller:v1.34.2@sha256:00")];
    let expected = "mirror.test/kubewarden/policy-server:v1.34.2";
    assert_eq!(cluster.values("")["policyServer"]["image"], expected);
    cluster.servers.clear();
    assert_eq!(cluster.values("")["policyServer"]["image"], expected);
}

#[test]
fn an_install_keeps_its_registry_its_server_and_its_profile() {
    let mut cluster = Cluster::with(&["webhook-safety"]);
    cluster.policies[0]["spec"]["policyServer"] = json!("default");
    let values = cluster.values("");
    assert_eq!(
        (&values["registry"], values.get("tag"), values.get("policies")),
        (&json!(REGISTRY), None, None)
    );
    assert_eq!(
        values["policyServer"],
        json!({"create": false, "name": "default", "serviceAccount": "shared"})
    );
}
