//! Builds one module and appends its metadata.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_harness::files::in_repository;
use wasm_encoder::{CustomSection, Section};

use crate::metadata;

const TARGET: &str = "wasm32-wasip1";
const PROFILE: &str = "module";

pub(crate) fn build(policy: &Entry) -> Result<()> {
    fs::create_dir_all(in_repository("dist"))?;
    build_module(policy.name, &metadata::embedded(policy)?, "dist")
}

/// The floor of the benchmarks, built exactly as a policy is.
pub(crate) fn build_baseline() -> Result<()> {
    build_module(
        "do-nothing",
        &json!({"protocolVersion": "v1", "rules": [], "mutating": false}),
        "target/modules",
    )
}

fn build_module(name: &str, metadata: &Value, folder: &str) -> Result<()> {
    let package = format!("tidegate-{name}");
    // Its own folder keeps a module's build from waiting on a native one.
    let target_dir = in_repository("target/modules");
    // Cargo skips link-time optimisation for a crate that declares both `cdylib` and `rlib`.
    let status = Command::new(env!("CARGO"))
        .args(["rustc", "--quiet", "--locked", "--crate-type", "cdylib"])
        .args(["--package", &package, "--target", TARGET, "--profile", PROFILE, "--target-dir"])
        .arg(&target_dir)
        // Linking for size takes up to 50 KiB off a module, for 1% more instructions.
        .args(["--", "--codegen", "opt-level=s"])
        .current_dir(in_repository("."))
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "cannot build {name}");

    let built = target_dir.join(TARGET).join(PROFILE).join(package.replace('-', "_")).with_extension("wasm");
    let mut module = fs::read(&built).with_context(|| format!("cannot read {}", built.display()))?;
    let data = serde_json::to_vec(metadata)?;
    CustomSection { name: "io.kubewarden.metadata".into(), data: data.into() }.append_to(&mut module);

    let path = format!("{folder}/{name}.wasm");
    fs::write(in_repository(&path), &module).with_context(|| format!("cannot write {path}"))?;
    eprintln!("{path:44} {:4} KiB", module.len() / 1024);
    Ok(())
}
