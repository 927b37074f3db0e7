//! A cluster and a registry that are files, behind a fake `kubectl` and `oras`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_rules::kube::split_api_version;

use crate::repo::{Ran, Repo};

pub(super) const REGISTRY: &str = "registry.test/pack";
pub(super) const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

pub(super) struct Cluster {
    pub(super) files: Repo,
    /// Each `apiVersion`, with its plurals.
    pub(super) served: BTreeMap<String, Vec<String>>,
    pub(super) deployments: Vec<Value>,
    pub(super) jobs: Vec<Value>,
    pub(super) servers: Vec<Value>,
    pub(super) policies: Vec<Value>,
    pub(super) shoot_info: Vec<Value>,
}

pub(super) fn controller(image: &str) -> Value {
    json!({
        "metadata": {"namespace": "kw", "labels": {"app.kubernetes.io/component": "controller"}},
        "spec": {"template": {"spec": {"containers": [{"image": "images.test/proxy:v9.9.9"}, {"image": image}]}}},
    })
}

impl Cluster {
    /// Kubewarden 1.35 in the namespace `kw`, with every resource that a policy names, and no policy.
    pub(super) fn fresh() -> Self {
        let mut served: BTreeMap<_, Vec<_>> = BTreeMap::from([("v1".to_owned(), Vec::new())]);
        served.insert("policies.kubewarden.io/v1".to_owned(), vec!["policyservers".to_owned()]);
        for rule in Entry::all().unwrap().into_iter().flat_map(|policy| policy.metadata.rules) {
            for version in rule.api_versions.iter().filter(|version| *version != "*") {
                for group in &rule.api_groups {
                    let api_version = format!("{group}/{version}").trim_start_matches('/').to_owned();
                    served.entry(api_version).or_default().extend(rule.resources.clone());
                }
            }
        }
        let manifest = json!({"layers": [{"mediaType": "application/vnd.wasm.content.layer.v1+wasm"}]});
        let files = Repo::with(&[
            ("refused", "nobody nothing"),
            ("calls", ""),
            ("manifest.json", &manifest.to_string()),
        ]);
        fs::create_dir(files.0.path().join("bin")).unwrap();
        for program in ["kubectl", "oras"] {
            let fake = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/doctor/fakes").join(program);
            std::os::unix::fs::symlink(fake, files.0.path().join("bin").join(program)).unwrap();
        }
        let scanner = json!({"serviceAccountName": "scanner", "containers": [{"name": "audit-scanner"}]});
        Self {
            files,
            served,
            deployments: vec![controller("images.test/kw/controller:v1.35.2")],
            jobs: vec![json!({"spec": {"jobTemplate": {"spec": {"template": {"spec": scanner}}}}})],
            servers: vec![json!({
                "metadata": {"name": "default"},
                "spec": {"image": "images.test/kw/policy-server:v1.35.1", "serviceAccountName": "shared"},
            })],
            policies: Vec::new(),
            shoot_info: Vec::new(),
        }
    }

    /// The same with these policies, active on the chart's own server.
    pub(super) fn with(policies: &[&str]) -> Self {
        let mut cluster = Self::fresh();
        cluster.servers.push(json!({
            "metadata": {"name": "own", "labels": {"app.kubernetes.io/name": "tidegate"}},
            "spec": {"image": "images.test/kw/policy-server:v1.35.1", "serviceAccountName": "own"},
        }));
        for name in policies {
            let declared = Entry::named(name).unwrap().metadata;
            let spec = json!({
                "module": format!("registry://{REGISTRY}/{name}:{TAG}"),
                "policyServer": "own",
                "rules": declared.rules,
                "backgroundAudit": declared.background_audit,
                "contextAwareResources": declared.context_aware_resources,
            });
            cluster.policies.push(
                json!({"metadata": {"name": name}, "spec": spec, "status": {"policyStatus": "active"}}),
            );
        }
        cluster
    }

    pub(super) fn remove_group(&mut self, suffix: &str) {
        self.served.retain(|api_version, _| !split_api_version(api_version).0.ends_with(suffix));
    }

    /// Makes oras fail with this error whenever its arguments match the pattern.
    pub(super) fn fail_pulls(&self, pattern: &str, error: &str) {
        self.files.write("oras.fails", pattern);
        self.files.write("oras.error", error);
    }

    pub(super) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.files.0.path().join(file)).unwrap()
    }

    pub(super) fn uninstall(&self, program: &str) {
        fs::remove_file(self.files.0.path().join("bin").join(program)).unwrap();
    }

    pub(super) fn doctor(&self, args: &str) -> Ran {
        self.write_answers();
        let mut command = self.files.command(&format!("doctor {args}"));
        let output =
            command.env("PATH", self.files.0.path().join("bin")).env("KUBECONFIG", "ours").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub(super) fn values(&self, args: &str) -> Value {
        tidegate_yaml::from_str(&self.doctor(&format!("--values {args}")).out).unwrap()
    }

    fn write_answers(&self) {
        let answer =
            |path: &str, body: Value| self.files.write(&format!("cluster/{path}.json"), body.to_string());
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (api_version, plurals) in &self.served {
            let (group, version) = split_api_version(api_version);
            let resources: Value = plurals.iter().map(|name| json!({"name": name})).collect();
            let root = if group.is_empty() { "api" } else { "apis" };
            answer(&format!("{root}/{api_version}"), json!({"resources": resources}));
            groups.entry(group).or_default().push(json!({"version": version}));
        }
        groups.remove("");
        let groups: Value =
            groups.iter().map(|(name, versions)| json!({"name": name, "versions": versions})).collect();
        answer("apis", json!({"groups": groups}));
        for (path, items) in [
            ("apis/apps/v1/deployments", &self.deployments),
            ("apis/batch/v1/cronjobs", &self.jobs),
            ("apis/policies.kubewarden.io/v1/policyservers", &self.servers),
            ("apis/policies.kubewarden.io/v1/clusteradmissionpolicies", &self.policies),
            ("api/v1/namespaces/kube-system/configmaps", &self.shoot_info),
        ] {
            answer(path, json!({"items": items}));
        }
    }
}

/// The run ended with this code, and has exactly these faults and unchecked things, each given by the start
/// of its label and by a part of its text.
#[track_caller]
pub(super) fn assert_finds(ran: &Ran, code: i32, expected: &[(&str, &str)]) {
    let mut found: Vec<String> = Vec::new();
    for line in ran.out.lines().take_while(|line| !line.starts_with("Values")) {
        match found.last_mut() {
            Some(outcome) if line.starts_with("    ") => outcome.extend([" ", line.trim()]),
            _ => found.push(line.trim().to_owned()),
        }
    }
    found.retain(|outcome| outcome.starts_with("FAULT") || outcome.starts_with("not checked"));
    let agree = found
        .iter()
        .zip(expected)
        .all(|(outcome, (label, text))| outcome.starts_with(label) && outcome.contains(text));
    assert!(
        ran.code == code && found.len() == expected.len() && agree,
        "exit {}\n{}{}",
        ran.code,
        ran.out,
        ran.err
    );
}
