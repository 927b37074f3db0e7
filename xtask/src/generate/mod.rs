//! The list of generated files, and the test that they are up to date.

mod artifacthub;
mod chart;
mod config_schema;
mod front_page;
mod json_schema;
mod manifest;
mod markdown;
mod questions;
mod readme;
mod rules_page;
mod yaml;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tidegate_catalog::Entry;
use tidegate_harness::example::Example;
use tidegate_harness::files::in_repository;
use tidegate_harness::native::Native;

use crate::metadata::Release;
pub(crate) use chart::latest_edition;

/// A generated file's path, with its content or `None` if it should not exist.
type File = (PathBuf, Option<String>);

fn files() -> Result<Vec<File>> {
    let release = Release::read()?;
    let policies = Entry::all()?;
    let mut texts = vec![
        ("README.md".to_owned(), front_page::filled(&policies)?),
        ("docs/rules.md".to_owned(), rules_page::page(&policies)),
        ("docs/tidegate.schema.json".to_owned(), format!("{:#}\n", config_schema::schema(&policies))),
        ("artifacthub/artifacthub-repo.yml".to_owned(), artifacthub::repository(&release)?),
    ];
    texts.extend(chart::files(&policies, &release)?);
    let mut files = Vec::new();
    for policy in &policies {
        let (folder, entry) = (format!("policies/{}", policy.name), format!("artifacthub/{}", policy.name));
        texts.extend([
            (format!("{folder}/README.md"), readme::filled(policy)?),
            (format!("{folder}/policy.yaml"), manifest::policy_yaml(policy, &release)?),
            (format!("{folder}/questions-ui.yml"), questions::form(policy)?),
            (format!("{entry}/README.md"), readme::filled(policy)?),
            (format!("{entry}/artifacthub-pkg.yml"), artifacthub::package(policy, &release)?),
        ]);
        for example in Example::all_of(policy)? {
            files.extend(example.generated(&Native(policy.clone()))?);
        }
    }
    files.extend(texts.into_iter().map(|(path, text)| (in_repository(path), Some(text))));
    Ok(files)
}

fn stale_files() -> Result<Vec<File>> {
    Ok(files()?.into_iter().filter(|(path, content)| fs::read_to_string(path).ok() != *content).collect())
}

/// Writes only what has changed. Cargo would rebuild a policy whose README was rewritten with the same text.
pub(crate) fn write() -> Result<()> {
    for (path, content) in stale_files()? {
        let name = path.strip_prefix(in_repository(".")).unwrap_or(&path).display();
        if let Some(content) = content {
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(&path, content).with_context(|| format!("cannot write {name}"))?;
            eprintln!("wrote {name}");
        } else {
            fs::remove_file(&path).with_context(|| format!("cannot remove {name}"))?;
            eprintln!("removed {name}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_files_are_up_to_date() {
        let stale: Vec<_> = stale_files().unwrap().into_iter().map(|(path, _)| path).collect();
        assert!(stale.is_empty(), "run `make generate` for {stale:#?}");
    }

    #[test]
    fn every_policy_folder_is_in_the_list() {
        for folder in fs::read_dir(in_repository("policies")).unwrap() {
            Entry::named(&folder.unwrap().file_name().to_string_lossy()).unwrap();
        }
    }
}
