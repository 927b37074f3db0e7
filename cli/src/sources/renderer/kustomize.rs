//! Runs `kustomize build`, or else `kubectl kustomize`.

use std::ffi::OsString;
use std::path::Path;

use super::program::{folder_argument, run, safe_summary, shell_quoted};
use crate::args::Rendering;
use crate::sources::kustomization::Kustomization;

pub(super) fn render(folder: &Path, options: &Rendering) -> Result<String, String> {
    let shown = shell_quoted(folder);
    let kustomization = Kustomization::in_folder(folder).ok_or("there is no kustomization")?;
    if kustomization.is_component() {
        return Err("a Component is not whole; check a folder that includes it".to_owned());
    }
    let needs = kustomization.needs();
    let passes = |flag: &str| options.kustomize_args.iter().any(|arg| arg.starts_with(flag));
    let mut flags = Vec::new();
    flags.extend(needs.network.then_some("--allow-network"));
    flags.extend(needs.helm.then_some("--kustomize-arg=--enable-helm"));
    let retry = |more: &[&str]| format!("try `tidegate check {shown} {}`", [&flags, more].concat().join(" "));
    if needs.network && !options.allow_network {
        return Err(format!("it needs the network; {}", retry(&[])));
    } else if needs.helm && !passes("--enable-helm") {
        return Err(format!("it needs Helm; {}", retry(&[])));
    }

    let args: Vec<_> = std::iter::once(folder_argument(folder))
        .chain(options.kustomize_args.iter().map(OsString::from))
        .collect();
    let output = run(["kustomize", "build"], &args).or_else(|| run(["kubectl", "kustomize"], &args));
    output
        .ok_or(format!(
            "there is no kustomize or kubectl on PATH; install one, then try `tidegate check {shown}`"
        ))?
        .map_err(|stderr| {
            if stderr.contains("is not in or below") {
                format!(
                    "it reads files outside its folder; {}",
                    retry(&["--kustomize-arg=--load-restrictor=LoadRestrictionsNone"])
                )
            } else if stderr.contains("plugins disabled") {
                format!(
                    "it needs plugins; {}",
                    retry(&["--kustomize-arg=--enable-alpha-plugins", "--kustomize-arg=--enable-exec"])
                )
            } else {
                format!("{}; mend what `kustomize build {shown}` reports", safe_summary(&stderr))
            }
        })
}
