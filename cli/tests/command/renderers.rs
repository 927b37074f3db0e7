//! Kustomize and Helm. The tests that run the real tools are part of `make e2e`.

use crate::repo::{Repo, replicas, version};

fn patch(spec: &str) -> String {
    format!(
        "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: KubeadmControlPlane\nmetadata: {{name: prod}}\nspec: {spec}\n"
    )
}

/// The base alone is faulty, and each overlay mends it.
fn overlays() -> Repo {
    let overlay = "resources: [../base]\ncomponents: [../odd]\npatches: [{path: patch.yaml}]";
    Repo::with(&[
        ("base/kustomization.yaml", "resources: [a.yaml]"),
        ("base/a.yaml", &replicas("2")),
        (
            "odd/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: patch.yaml}]",
        ),
        ("odd/patch.yaml", &patch("{replicas: 3}")),
        ("dev/kustomization.yaml", overlay),
        ("dev/patch.yaml", &patch("{version: v1.33.0}")),
        ("prod/kustomization.yaml", overlay),
        ("prod/patch.yaml", &patch("{version: v1.31.0}")),
    ])
}

#[test]
#[ignore = "needs kustomize or kubectl"]
fn only_roots_are_rendered_and_each_is_paired_with_itself() {
    let repo = overlays().committed();
    let checked = repo.check("--base HEAD --strict");
    checked.assert(0, &[]);
    assert_eq!(checked.json["summary"]["checked"], 2);

    repo.write("prod/patch.yaml", patch("{version: v1.33.0}"));
    repo.check("--base HEAD").assert(1, &["prod/kustomization.yaml 16 3 kubeadm/version-skew"]);
    assert!(
        repo.run("check --base HEAD").out.contains("prod/kustomization.yaml:16:3 (in the rendered output)")
    );
    assert_eq!(repo.check("base").code, 1);
}

#[test]
#[ignore = "needs helm"]
fn a_chart_is_rendered_with_the_values_of_each_revision() {
    let repo = Repo::with(&[
        ("chart/Chart.yaml", "{apiVersion: v2, name: cluster, version: 1.0.0}"),
        ("chart/templates/a.yaml", &version("{{ required \"set a version\" .Values.version }}")),
        ("prod.yaml", "version: v1.31.0"),
    ])
    .committed();
    repo.check("").assert_one("notices", "tidegate check chart --values FILE");
    assert_eq!(
        [repo.check("").code, repo.check("chart").code, repo.check("chart --helm-arg=--set=version=x").code],
        [0, 2, 1]
    );
    repo.write("prod.yaml", "version: v1.33.0");
    repo.check("chart --values prod.yaml --base HEAD")
        .assert(1, &["chart/Chart.yaml 8 3 kubeadm/version-skew"]);
}

#[test]
fn the_network_is_opt_in_and_fails_only_a_named_folder_or_a_strict_run() {
    let repo = Repo::with(&[
        ("app/kustomization.yaml", "resources: [../base]"),
        ("base/kustomization.yaml", "resources: ['https://example.invalid/base.yaml']"),
    ]);
    repo.check("").assert_one(
        "notices",
        "app null not rendered: it needs the network; try `tidegate check app --allow-network`",
    );
    assert_eq!(["", "app", "--strict"].map(|args| repo.check(args).code), [0, 2, 2]);
}

#[test]
fn a_patch_is_never_judged_whole_even_when_named() {
    let checked = overlays().check("dev/patch.yaml");
    checked.assert(0, &[]);
    checked.assert_one("notices", "it is a patch or a template");
}

#[test]
fn a_missing_renderer_is_named() {
    let output = overlays().command("check dev").env("PATH", "").output().unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stdout).contains("no kustomize or kubectl on PATH")
    );
}
