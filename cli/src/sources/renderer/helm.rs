//! Runs `helm template`.

use std::ffi::OsString;
use std::path::Path;

use super::program::{folder_argument, run, safe_summary, shell_quoted};
use crate::args::Rendering;

pub(super) fn render(folder: &Path, options: &Rendering, namespace: &str) -> Result<String, String> {
    let shown = shell_quoted(folder);
    let mut args = vec![folder_argument(folder), "--namespace".into(), namespace.into()];
    args.extend(options.values.iter().flat_map(|file| ["--values".into(), file.into()]));
    args.extend(options.allow_network.then(|| "--dependency-update".into()));
    args.extend(options.helm_args.iter().map(OsString::from));
    let output = run(["helm", "template"], &args);
    output.ok_or(format!("there is no helm on PATH; install it, then try `tidegate check {shown}`"))?.map_err(
        |stderr| {
            if stderr.contains("missing in charts/") {
                format!("its dependencies are not downloaded; try `tidegate check {shown} --allow-network`")
            } else {
                format!(
                    "{}; if it needs values, try `tidegate check {shown} --values FILE`",
                    safe_summary(&stderr)
                )
            }
        },
    )
}
