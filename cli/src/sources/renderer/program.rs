//! Starts a renderer's program, and makes its errors fit to show.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

const MAX_SUMMARY_BYTES: usize = 200;

/// Returns a program's output, or its standard error if it failed, or `None` if it is not installed.
pub(super) fn run([program, verb]: [&str; 2], args: &[OsString]) -> Option<Result<String, String>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    match Command::new(program).arg(verb).args(args).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Some(Ok(text(&output.stdout))),
        Ok(output) => Some(Err(text(&output.stderr))),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => Some(Err(format!("cannot run {program}: {error}"))),
    }
}

/// The start of a renderer's error. The rest is dropped, because it may quote a Secret.
pub(super) fn safe_summary(stderr: &str) -> String {
    let line = stderr.lines().find_map(|line| line.strip_prefix("Error: ").or(line.strip_prefix("error: ")));
    let line = line.or(stderr.lines().next()).unwrap_or("the renderer failed");
    let words = line.split(['{', '[', '"', '`']).next().unwrap_or_default();
    // An unquoted password that starts with `*` is taken for an anchor's name.
    let words = words.split_inclusive("unknown anchor").next().unwrap_or_default();
    // Errors are nested, and the innermost comes last.
    let mut tail = words.trim_end_matches([' ', ':']);
    while let Some((_, inner)) = tail.split_once(": ").filter(|_| tail.len() > MAX_SUMMARY_BYTES) {
        tail = inner;
    }
    tail.to_owned()
}

/// With `./` in front, a folder's name is never taken for a flag or a repository.
pub(super) fn folder_argument(folder: &Path) -> OsString {
    Path::new(".").join(folder).into()
}

pub(super) fn shell_quoted(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
