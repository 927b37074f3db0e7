//! Runs the real kustomize or Helm on a root.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use super::discover::Root;
use super::kustomization::Kustomization;
use crate::args::Rendering;

const MAX_CAUSE_BYTES: usize = 200;

/// The manifests, or why there are none and a command that would get them.
pub(super) fn render(root: &Root, options: &Rendering, namespace: &str) -> Result<String, String> {
    if root.is_chart() { helm(root.folder(), options, namespace) } else { kustomize(root.folder(), options) }
}

fn kustomize(folder: &Path, options: &Rendering) -> Result<String, String> {
    let shown = quoted(folder);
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

    let args: Vec<_> =
        std::iter::once(argument(folder)).chain(options.kustomize_args.iter().map(OsString::from)).collect();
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
                format!("{}; mend what `kustomize build {shown}` reports", cause(&stderr))
            }
        })
}

fn helm(folder: &Path, options: &Rendering, namespace: &str) -> Result<String, String> {
    let shown = quoted(folder);
    let mut args = vec![argument(folder), "--namespace".into(), namespace.into()];
    args.extend(options.values.iter().flat_map(|file| ["--values".into(), file.into()]));
    args.extend(options.allow_network.then(|| "--dependency-update".into()));
    args.extend(options.helm_args.iter().map(OsString::from));
    let output = run(["helm", "template"], &args);
    output.ok_or(format!("there is no helm on PATH; install it, then try `tidegate check {shown}`"))?.map_err(
        |stderr| {
            if stderr.contains("missing in charts/") {
                format!("its dependencies are not downloaded; try `tidegate check {shown} --allow-network`")
            } else {
                format!("{}; if it needs values, try `tidegate check {shown} --values FILE`", cause(&stderr))
            }
        },
    )
}

/// A program's output or its complaint, or `None` if it is not installed.
fn run([program, verb]: [&str; 2], args: &[OsString]) -> Option<Result<String, String>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    match Command::new(program).arg(verb).args(args).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Some(Ok(text(&output.stdout))),
        Ok(output) => Some(Err(text(&output.stderr))),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => Some(Err(format!("cannot run {program}: {error}"))),
    }
}

/// The gist of a complaint. A renderer may go on to print a whole object or a literal, secret or not.
fn cause(stderr: &str) -> String {
    let line = stderr.lines().find_map(|line| line.strip_prefix("Error: ").or(line.strip_prefix("error: ")));
    let line = line.or(stderr.lines().next()).unwrap_or("the renderer failed");
    let words = line.split(['{', '[', '"', '`']).next().unwrap_or_default();
    // An unquoted password that starts with `*` is taken for an anchor's name.
    let words = words.split_inclusive("unknown anchor").next().unwrap_or_default();
    // Errors are nested, and the innermost comes last.
    let mut tail = words.trim_end_matches([' ', ':']);
    while let Some((_, inner)) = tail.split_once(": ").filter(|_| tail.len() > MAX_CAUSE_BYTES) {
        tail = inner;
    }
    tail.to_owned()
}

/// With `./` in front, a folder's name is never taken for a flag or a repository.
fn argument(folder: &Path) -> OsString {
    Path::new(".").join(folder).into()
}

fn quoted(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
