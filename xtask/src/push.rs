//! Pushes the modules in `dist/` to an OCI registry with oras, and signs them with cosign.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use tidegate_catalog::Entry;
use tidegate_harness::files::in_repository;

use crate::metadata::{self, Release};

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v1+json";
const LAYER_TYPE: &str = "application/vnd.wasm.content.layer.v1+wasm";

#[derive(Args)]
pub(crate) struct Push {
    /// Such as ghcr.io/OWNER/policies. The default is the one in release.yml
    #[arg(long)]
    registry: Option<String>,
    /// A cosign private key or KMS URI to sign with
    #[arg(long)]
    key: Option<PathBuf>,
    /// The registry does not speak TLS
    #[arg(long)]
    plain_http: bool,
}

impl Push {
    /// Prints each module's reference with its digest.
    pub(crate) fn run(&self, policies: &[Entry]) -> Result<()> {
        let mut release = Release::read()?;
        if let Some(registry) = &self.registry {
            registry
                .trim_start_matches("registry://")
                .trim_end_matches('/')
                .clone_into(&mut release.registry);
        }
        ensure!(
            !release.registry.starts_with("registry.example.com"),
            "name a registry: make push REGISTRY=host/path"
        );
        for policy in policies {
            let digest = self.upload(policy, &release)?;
            self.sign(&format!("{}/{}@{digest}", release.registry, policy.name))?;
            println!("{}@{digest}", release.image(policy));
        }
        Ok(())
    }

    /// Kubewarden demands that every layer be a module, so nothing else goes into the artifact.
    fn upload(&self, policy: &Entry, release: &Release) -> Result<String> {
        let mut annotations = metadata::annotations(policy, release);
        annotations.extend(
            release.source.clone().map(|source| ("org.opencontainers.image.source".to_owned(), source)),
        );
        // Otherwise oras stamps the time, and the same module gets another digest at each push.
        annotations
            .insert("org.opencontainers.image.created".to_owned(), format!("{}T00:00:00Z", release.date));
        let scratch = tempfile::tempdir()?;
        let (config, annotation_file) =
            (scratch.path().join("config.json"), scratch.path().join("annotations.json"));
        fs::write(&config, "{}")?;
        fs::write(&annotation_file, json!({"$manifest": annotations}).to_string())?;
        output(
            Command::new("oras")
                .current_dir(in_repository("dist"))
                .args(["push", &release.image(policy), &format!("{}.wasm:{LAYER_TYPE}", policy.name)])
                .args([
                    "--config",
                    &format!("{}:{CONFIG_TYPE}", config.display()),
                    "--format",
                    "go-template={{.digest}}",
                ])
                .arg("--annotation-file")
                .arg(annotation_file)
                .args(self.plain_http.then_some("--plain-http")),
        )
    }

    /// Kubewarden looks for cosign's older signature format. A key's signature stays out of the
    /// public transparency log, which would publish the registry's name.
    fn sign(&self, reference: &str) -> Result<()> {
        let Some(key) = &self.key else { return Ok(()) };
        let mut cosign = Command::new("cosign");
        cosign.args([
            "sign",
            "--yes",
            "--new-bundle-format=false",
            "--use-signing-config=false",
            "--tlog-upload=false",
            "--key",
        ]);
        output(cosign.arg(key).args(self.plain_http.then_some("--allow-http-registry")).arg(reference))
            .map(drop)
    }
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}; is it on PATH?"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
