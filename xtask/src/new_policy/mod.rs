//! `make new-policy`: fills in `xtask/templates`, and adds the policy to each list.

mod names;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tidegate_catalog::Entry;
use tidegate_harness::files::{entries_of, in_repository};

use crate::metadata::VERSION;
use names::Names;

/// A file's path in the repository, and its new content.
type Change = (PathBuf, String);

#[derive(Args)]
pub(crate) struct NewPolicy {
    /// Such as knative-revision
    name: String,
    /// The add-on that it guards, as the chart names it
    #[arg(long)]
    add_on: Option<String>,
}

impl NewPolicy {
    /// Works out every change before it writes one, so that a refusal leaves the repository as it was.
    pub(crate) fn create(&self) -> Result<()> {
        let existing = Entry::all()?;
        let names = Names::new(&self.name, self.add_on.as_deref(), &existing)?;
        let package = format!("\"tidegate-{}\"", self.name);
        ensure!(!read("Cargo.lock")?.contains(&package), "there is already a crate {package}");

        let folder = Path::new("policies").join(&self.name);
        let mut changes = from_templates(&in_repository("xtask/templates/policy"), &folder, &names)?;
        let rules = format!("shared/rules/src/{}/{}.rs", names.add_on_module(), names.module());
        changes.push((rules.into(), names.fill(&read("xtask/templates/rules.rs.in")?)));
        changes.iter().try_for_each(|(path, _)| ensure_unused(path))?;
        changes.extend(in_catalog(&names, &existing)?);
        changes.extend(in_add_on(&names)?);

        for (path, content) in changes {
            let file = in_repository(&path);
            file.parent().map(fs::create_dir_all).transpose()?;
            fs::write(file, content).with_context(|| format!("cannot write {}", path.display()))?;
            eprintln!("wrote {}", path.display());
        }
        Ok(())
    }
}

/// Each template's name ends in `.in`, so that no tool takes it for the real thing.
fn from_templates(templates: &Path, folder: &Path, names: &Names) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for template in entries_of(templates)? {
        let path = folder.join(template.strip_prefix(templates)?);
        if template.is_dir() {
            changes.extend(from_templates(&template, &path, names)?);
        } else {
            changes.push((path.with_extension(""), names.fill(&fs::read_to_string(template)?)));
        }
    }
    Ok(changes)
}

/// The policy goes after the others of its add-on.
fn in_catalog(names: &Names, existing: &[Entry]) -> Result<[Change; 2]> {
    let Names { policy, add_on, sibling, .. } = *names;
    let previous = sibling.or(existing.last()).context("the catalog is empty")?.name;
    let item = |policy: &str| format!("    tidegate_{},", policy.replace('-', "_"));
    let heading = if sibling.is_none() { format!("    // {add_on}\n") } else { String::new() };
    let dependency =
        format!(r#"tidegate-{policy} = {{ path = "../policies/{policy}", version = "{VERSION}" }}"#);
    Ok([
        with_line_after("catalog/Cargo.toml", &format!("tidegate-{previous} ="), &dependency)?,
        with_line_after("catalog/src/list.rs", &item(previous), &(heading + &item(policy)))?,
    ])
}

/// Exports the policy's type from its add-on's module. A new add-on starts switched off in the chart.
fn in_add_on(names: &Names) -> Result<Vec<Change>> {
    let (add_on, add_on_module, module) = (names.add_on, names.add_on_module(), names.module());
    let path = format!("shared/rules/src/{add_on_module}/mod.rs");
    let (declaration, export) =
        (format!("mod {module};"), format!("pub use {module}::{};", names.type_name()));
    if names.sibling.is_some() {
        let text = insert_after(&read(&path)?, "mod ", &declaration)
            .and_then(|text| insert_after(&text, "pub use ", &export))
            .with_context(|| format!("{path} needs a `mod` line and a `pub use` line"))?;
        return Ok(vec![(path.into(), text)]);
    }
    for taken in [path.clone(), format!("shared/rules/src/{add_on_module}.rs")] {
        ensure_unused(Path::new(&taken)).with_context(|| format!("no policy has the add-on `{add_on}`"))?;
    }
    Ok(vec![
        (path.into(), format!("//! The policies for {add_on}.\n\n{declaration}\n\n{export}\n")),
        with_line_after("shared/rules/src/lib.rs", "pub mod knative;", &format!("pub mod {add_on_module};"))?,
        with_line_after(
            "charts/tidegate/values.yaml",
            "addOns:",
            &format!("  {add_on}: {{enabled: false}}"),
        )?,
    ])
}

fn with_line_after(path: &str, start: &str, line: &str) -> Result<Change> {
    let text = insert_after(&read(path)?, start, line);
    Ok((path.into(), text.with_context(|| format!("no line of {path} starts with `{start}`"))?))
}

/// Adds a line after the first one that has this start, unless that one opens a block.
fn insert_after(text: &str, start: &str, line: &str) -> Option<String> {
    let mut lines: Vec<_> = text.lines().collect();
    let index = lines.iter().position(|line| line.starts_with(start) && !line.ends_with('{'))?;
    lines.insert(index + 1, line);
    Some(lines.join("\n") + "\n")
}

fn ensure_unused(path: &Path) -> Result<()> {
    ensure!(!in_repository(path).exists(), "{} already exists", path.display());
    Ok(())
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(in_repository(path)).with_context(|| format!("cannot read {path}"))
}
