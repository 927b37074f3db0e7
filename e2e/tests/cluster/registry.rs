//! A registry that holds the signed modules, as `make push` leaves them.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_e2e::example::Example;
use tidegate_e2e::host::Module;
use tidegate_e2e::in_repository;
use tidegate_e2e::programs::{Daemon, Scratch, feed, free_port, is_listening};
use wasmtime_provider::wasmtime::Config;

use crate::{Check, Stage, built};

pub(crate) struct Registry {
    /// Its address and port.
    pub(crate) host: String,
    /// What goes before a policy's name.
    pub(crate) prefix: String,
    /// `prefix/name:tag@digest` of each policy.
    pushed: Vec<String>,
    _server: Daemon,
}

impl Registry {
    pub(crate) fn start(scratch: &Scratch) -> Result<Self> {
        let empty = Self::empty(scratch)?;
        let push =
            format!("{} push --registry {} --key cosign.key --plain-http", built("xtask")?, empty.prefix);
        Ok(Self { pushed: scratch.run(&push)?.lines().map(str::to_owned).collect(), ..empty })
    }

    /// Also leaves the key pair `cosign.*`, and a `sources.yml` that lets Kubewarden pull without TLS.
    pub(crate) fn empty(scratch: &Scratch) -> Result<Self> {
        let port = free_port()?;
        let host = format!("127.0.0.1:{port}");
        let storage = json!({"filesystem": {"rootdirectory": scratch.path("registry")}});
        scratch.write(
            "registry.yml",
            json!({"version": "0.1", "storage": storage, "http": {"addr": host}}).to_string(),
        )?;
        scratch.write("sources.yml", json!({"insecure_sources": [host]}).to_string())?;
        let server = scratch
            .start(&mut scratch.command("docker-registry serve registry.yml"), || is_listening(port))?;
        scratch.run("cosign generate-key-pair")?;
        Ok(Self { prefix: format!("{host}/tidegate"), host, pushed: Vec::new(), _server: server })
    }

    /// A policy's reference, with its tag and digest.
    pub(crate) fn reference(&self, policy: &str) -> Result<&str> {
        let tagged = format!("{}/{policy}:v{}@sha256:", self.prefix, env!("CARGO_PKG_VERSION"));
        self.pushed
            .iter()
            .map(String::as_str)
            .find(|line| line.starts_with(&tagged))
            .with_context(|| format!("{policy} was not pushed"))
    }

    /// Pulls a module by its digest, and compiles it.
    pub(crate) fn pull(&self, policy: &Entry, scratch: &Scratch) -> Result<Module> {
        scratch.run(&format!("oras pull --plain-http --output pulled {}", self.reference(policy.name)?))?;
        Module::load(policy, &scratch.path(&format!("pulled/{}.wasm", policy.name)), Config::new())
    }
}

pub(crate) const CHECKS: &[Check<Stage>] = &[
    ("each artifact is one Wasm layer with the policy's annotations", artifacts),
    ("each signature verifies with the key, and with no other", signatures),
    ("what is pulled by digest is what was built, and runs", pulled_modules),
];

fn artifacts(Stage { registry, scratch, .. }: &Stage) -> Result<()> {
    for policy in Entry::all()? {
        let manifest: Value = serde_json::from_str(
            &scratch
                .run(&format!("oras manifest fetch --plain-http {}", registry.reference(policy.name)?))?,
        )?;
        let pointers = [
            "/config/mediaType",
            "/layers/0/mediaType",
            "/layers/1",
            "/annotations/io.kubewarden.policy.title",
        ];
        let expected = json!([
            "application/vnd.wasm.config.v1+json",
            "application/vnd.wasm.content.layer.v1+wasm",
            null,
            policy.name
        ]);
        ensure!(json!(pointers.map(|at| manifest.pointer(at))) == expected, "{manifest:#}");
    }
    Ok(())
}

fn signatures(Stage { registry, scratch, .. }: &Stage) -> Result<()> {
    let verify = |key: &str, reference: &str| {
        let line = format!(
            "cosign verify --new-bundle-format=false --insecure-ignore-tlog --allow-http-registry --key {key} {reference}"
        );
        feed(&mut scratch.command(&line), "")
    };
    for reference in &registry.pushed {
        verify("cosign.pub", reference)?.output()?;
    }
    scratch.run("cosign generate-key-pair --output-key-prefix other")?;
    ensure!(
        !verify("other.pub", registry.reference("webhook-safety")?)?.succeeded,
        "another key verifies too"
    );
    Ok(())
}

fn pulled_modules(Stage { registry, scratch, .. }: &Stage) -> Result<()> {
    for policy in Entry::all()? {
        let (module, file) = (registry.pull(&policy, scratch)?, format!("{}.wasm", policy.name));
        ensure!(
            scratch.read(&format!("pulled/{file}"))? == fs::read(in_repository("dist").join(&file))?,
            "{file} differs"
        );
        for example in Example::all_of(&policy)? {
            ensure!(
                example.name().starts_with(example.verdict(&module)?.word()),
                "{file} on {}",
                example.name()
            );
        }
    }
    Ok(())
}
