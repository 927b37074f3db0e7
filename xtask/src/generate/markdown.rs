//! Tables, and the generated sections of pages that are otherwise written by hand.

use anyhow::{Context, Result};

pub(crate) fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let heading = [head.map(String::from), head.map(|_| "---".to_owned())];
    heading.into_iter().chain(rows).map(line).collect::<Vec<_>>().join("\n")
}

/// The page with new content between `<!-- marker -->` and `<!-- /marker -->`.
pub(crate) fn with_section(page: &str, marker: &str, content: &str) -> Result<String> {
    let (open, close) = (format!("<!-- {marker} -->"), format!("<!-- /{marker} -->"));
    let missing = || format!("the page lacks {open} and {close}");
    let (before, rest) = page.split_once(&open).with_context(missing)?;
    let (_, after) = rest.split_once(&close).with_context(missing)?;
    Ok(format!("{before}{open}\n{content}\n{close}{after}"))
}
