//! An object counts as checked only if a rule applies to it.

use rstest::rstest;

use crate::repo::{ROLLOUT, Repo, replicas};

const NGINX: &str = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {ingressClassName: nginx}}";
const SHOOT: &str = "{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {name: dev}, spec: {hibernation: {enabled: false}}}";

#[rstest]
#[case::another_class("alb-annotations", NGINX.to_owned(), 0)]
#[case::alb("alb-annotations", NGINX.replace("nginx", "alb"), 1)]
#[case::a_record("alb-annotations", NGINX.replace("web}", "web, annotations: {rollouts.argoproj.io/managed-alb-annotations: '{}'}}"), 1)]
#[case::no_canary("rollout-ingress-preserve", NGINX.to_owned(), 0)]
#[case::no_mesh("rollout-mesh", ROLLOUT.to_owned(), 0)]
#[case::a_mesh("rollout-mesh", ROLLOUT.replace("nginx: {stableIngress: public}", "smi: {}"), 1)]
#[case::no_ingress("rollout-ingress", ROLLOUT.replace("nginx: {stableIngress: public}", "smi: {}"), 0)]
#[case::an_ingress("rollout-ingress", ROLLOUT.to_owned(), 1)]
#[case::no_analysis("rollout-analysis", ROLLOUT.to_owned(), 0)]
#[case::an_analysis("rollout-analysis", ROLLOUT.replace("setWeight: 20", "analysis: {templates: [{templateName: a}]}"), 1)]
#[case::stays_awake("shoot-hibernation", SHOOT.to_owned(), 0)]
fn only_what_a_rule_applies_to_is_counted(#[case] policy: &str, #[case] text: String, #[case] count: u64) {
    let repo = Repo::with(&[("old/a.yaml", &text), ("new/a.yaml", &text)]);
    assert_eq!(repo.check(&format!("new --base old --only {policy}")).json["summary"]["checked"], count);
}

#[test]
fn a_shoot_that_goes_to_sleep_is_counted() {
    let repo = Repo::with(&[("old/a.yaml", SHOOT), ("new/a.yaml", &SHOOT.replace("false", "true"))]);
    assert_eq!(repo.check("new --base old").json["summary"]["checked"], 1);
}

#[test]
fn an_unjudged_object_beside_a_judged_one_passes_a_strict_run() {
    let checked = Repo::with(&[("a.yaml", NGINX), ("b.yaml", &replicas("3"))]).check("--strict");
    assert_eq!((checked.code, checked.json["summary"]["checked"].as_u64()), (0, Some(1)));
}
